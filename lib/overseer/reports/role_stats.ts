// What each Role has done, from the logs of tasks and reviews.
import { join } from "node:path";
import { pathInside } from "../../base/paths.ts";
import { countersignHome, type Env } from "../../base/env.ts";
import type { JsonObject } from "../../base/json.ts";
import { Task } from "../tasks/task.ts";
import { readLog } from "../records/stored.ts";
import { addUsd } from "../observers/budget.ts";
import { fileStore } from "../../store/files.ts";
import { keptReviews } from "../records/review_folder.ts";
import { DecisionStore } from "../records/decisions.ts";

/** The tallies of one Role id. */
export interface RoleStats {
  role: string;
  runs: number;
  /** Sent to a Worker, or shown by `overseer review`. */
  findings_delivered: number;
  /** Thrown away by the checks on findings. */
  findings_dropped: number;
  /** Sound, but from a task's last cycle, after which no Worker heard of them. */
  findings_left_open: number;
  /** Its false alarms: the findings that a person waived, each counted once. */
  findings_waived: number;
  no_verdicts: number;
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. */
  unpriced_tokens?: number;
}

/** What `overseer stats --json` prints. */
export interface Stats {
  roles: RoleStats[];
  tasks: number;
  reviews: number;
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. */
  unpriced_tokens?: number;
  /** The logs that could not be opened, and so are not counted. */
  unreadable: string[];
}

const TALLIES: Record<string, (stats: RoleStats, line: JsonObject) => void> = {
  "runs.jsonl"(stats, { verdict, cost_usd, unpriced_tokens: tokens }) {
    stats.runs++;
    if (typeof tokens === "number") stats.unpriced_tokens = (stats.unpriced_tokens ?? 0) + tokens;
    if (!verdict) stats.no_verdicts++;
    if (typeof cost_usd === "number") stats.cost_usd = addUsd(stats.cost_usd, cost_usd);
  },
  "findings.jsonl"(stats, { delivered }) {
    stats[delivered ? "findings_delivered" : "findings_left_open"]++;
  },
  "diagnostics.jsonl"(stats, { finding }) {
    if (finding) stats.findings_dropped++;
  },
};

function noStats(role: string): RoleStats {
  return {
    role,
    runs: 0,
    findings_delivered: 0,
    findings_dropped: 0,
    findings_left_open: 0,
    findings_waived: 0,
    no_verdicts: 0,
    cost_usd: 0,
  };
}

/** Tells whether a logged finding was waived. It says so only once for each id. */
async function newlyWaivedTest(env: Env): Promise<(line: JsonObject) => boolean> {
  const waivers = await DecisionStore.allWaivers(fileStore(countersignHome(env)));
  const waivedIds = new Set<unknown>(waivers.map(({ id }) => id));
  const counted = new Set<unknown>();
  return ({ id, waived }) => {
    if (counted.has(id) || !(waived || waivedIds.has(id))) return false;
    counted.add(id);
    return true;
  };
}

/** Tallies every overseen task and review, or only those that ran in or below the folder `under`. */
export async function roleStats(env: Env, under?: string): Promise<Stats> {
  const isWanted = ({ record }: { record: { cwd: string; profile: string | null } }): boolean =>
    record.profile !== null && (!under || pathInside(under, record.cwd) !== undefined);
  const tasks = (await Task.all(env)).filter(isWanted);
  const reviews = (await keptReviews(env)).filter(isWanted);
  const isNewlyWaived = await newlyWaivedTest(env);

  const byRole = new Map<string, RoleStats>();
  const unreadable: string[] = [];
  for (const { dir } of [...tasks, ...reviews]) {
    const folder = join(dir, "oversight");
    for (const [log, tally] of Object.entries(TALLIES)) {
      const lines = await readLog<JsonObject>(fileStore(folder), log).catch(() => {
        unreadable.push(join(folder, log));
        return [];
      });
      for (const line of lines) {
        if (typeof line.role !== "string") continue;
        const stats = byRole.get(line.role) ?? noStats(line.role);
        byRole.set(line.role, stats);
        tally(stats, line);
        if (isNewlyWaived(line)) stats.findings_waived++;
      }
    }
  }

  const roles = [...byRole.values()].sort((a, b) => a.role < b.role ? -1 : 1);
  const tokens = roles.reduce((sum, role) => sum + (role.unpriced_tokens ?? 0), 0);
  return {
    roles,
    tasks: tasks.length,
    reviews: reviews.length,
    cost_usd: roles.reduce((sum, role) => addUsd(sum, role.cost_usd), 0),
    unpriced_tokens: tokens || undefined,
    unreadable,
  };
}
