// Finds a review among the records of a task, or of an `overseer review` that was kept.
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { commitOf, gitRoot } from "../git/git.ts";
import type { Hidden } from "../git/workspace.ts";
import { numbersIn, readRecord } from "../records/stored.ts";
import { keptReview } from "../records/review_folder.ts";
import { baseShape, diffSummaryShape } from "../records/shapes.ts";
import type { CycleRecord } from "../records/cycle.ts";
import { readCycles, readSummary } from "../records/upgrade.ts";
import type { Base } from "../git/base.ts";
import { Task } from "../tasks/task.ts";
import type { Reviewed } from "./freeze.ts";
import { needingReason } from "./needs_reason.ts";
import type { Origin } from "./replay.ts";

/** A cycle of a task or of a kept review. By default, the last one of the last attempt with any. */
export interface KeptSource {
  id: string;
  attempt?: number;
  cycle?: number;
}

/** A review, and how people are told which one it is. */
export interface FoundReview {
  reviewed: Reviewed;
  source: string;
}

/** The folder of a task or of a review. Both have the same layout. */
interface Records {
  /** `task ID` or `review ID`. */
  name: string;
  dir: string;
  cwd: string;
  oversight: Store;
  task?: Task;
}

type Stored = Omit<Reviewed, "place" | "folder"> & { source: string };

async function recordsOf(env: Env, id: string): Promise<Records> {
  const review = await keptReview(env, id).catch(() => undefined);
  if (review) {
    const { dir, record: { cwd } } = review;
    return { name: `review ${id}`, dir, cwd, oversight: fileStore(join(dir, "oversight")) };
  }
  const task = await Task.open(env, id).catch((error) => {
    if (codeOf(error) === "unknown_task") error.message += ". No review has that id either";
    throw error;
  });
  const { dir, record: { cwd }, oversight } = task;
  return { name: `task ${id}`, dir, cwd, oversight, task };
}

/** The cycles that came to a decision, oldest first. */
async function cyclesOf({ oversight }: Records): Promise<CycleRecord[]> {
  const records = [];
  for (const attempt of await numbersIn(oversight, "attempts")) {
    records.push(...await readCycles(oversight, attempt));
  }
  return records;
}

async function storedCycle(records: Records, record: CycleRecord, role: string): Promise<Stored> {
  const { attempt, cycle, task, base, tree, verify, reviews, examinations = [] } = record;
  const folder = `attempts/${attempt}/cycles/${cycle}`;
  const log = await records.oversight.read(`${folder}/verify.log`) ?? "";
  const diff = await readRecord<{ hidden?: Hidden[]; masked?: number }>(
    records.oversight,
    `${folder}/diff-summary.json`,
    diffSummaryShape,
  );
  const verdict = reviews.find((review) => review.role === role)?.verdict;
  const which = records.task ? `${records.name}, attempt ${attempt}, cycle ${cycle}` : records.name;
  return {
    task,
    claim: record.claim ?? "",
    needsReason: needingReason(record.signals),
    base,
    tree,
    verify: verify && { ...verify, log },
    examinations,
    hidden: diff?.hidden ?? [],
    masked: diff?.masked,
    source: verdict ? `${which}, where ${role} said ${verdict}` : which,
  };
}

/** A task with no terminal review has no cycle, but it does have the tree that it ended on. */
async function storedEnd(task: Task): Promise<Stored | undefined> {
  const summary = await readSummary(task.oversight);
  const base = await readRecord<Base>(task.oversight, "base.json", baseShape);
  if (!summary?.tree || !base) return undefined;
  const { attempt, tree, verify, examinations = [] } = summary;
  const log = await task.store.read(`attempts/${attempt}/verify.log`) ?? "";
  return {
    task: await task.brief(),
    claim: "",
    needsReason: needingReason(summary.signals ?? []),
    base,
    tree,
    verify: verify && { ...verify, log },
    examinations,
    hidden: [],
    source: `task ${task.id}, as attempt ${attempt} ended`,
  };
}

async function storedReview(records: Records, wanted: KeptSource, role: string): Promise<Stored> {
  const all = await cyclesOf(records);
  const attempt = wanted.attempt ?? all.at(-1)?.attempt;
  const ofAttempt = all.filter((record) => record.attempt === attempt);
  const record = ofAttempt.findLast(({ cycle }) => cycle === (wanted.cycle ?? cycle));
  if (record) return storedCycle(records, record, role);

  const namesNoCycle = !wanted.attempt && !wanted.cycle;
  const end = namesNoCycle && records.task && await storedEnd(records.task);
  if (end) return end;
  const known = all.map(({ attempt, cycle }) => `--attempt ${attempt} --cycle ${cycle}`);
  const message = known.length > 0
    ? `${records.name} has no such cycle: use one of ${known.join(", ")}`
    : `${records.name} has no recorded review: if its change is still in the work tree, leave ` +
      "out --from";
  throw new CountersignError("invalid", "unknown_cycle", message, { task_id: wanted.id });
}

/** Where the work was done, from the top of its work tree, which need not be there any more. */
async function folderOf({ cwd, dir, task }: Records, from: Origin): Promise<string> {
  if (existsSync(cwd)) {
    return pathInside(await gitRoot({ ...from.git, cwd }), await realpath(cwd)) ?? "";
  }
  const root = task?.record.branch ? join(await realpath(dir), "worktree") : from.git.cwd;
  return pathInside(root, cwd) ?? "";
}

/** The review that `wanted` names. Its trees are in the folder that it was kept in. */
export async function findKeptReview(
  wanted: KeptSource,
  role: string,
  from: Origin,
): Promise<FoundReview> {
  const records = await recordsOf(from.git.env, wanted.id);
  const { source, ...stored } = await storedReview(records, wanted, role);
  const { commit } = stored.base;
  if (commit && !await commitOf(commit, from.git)) {
    const message = `${records.name} began at the commit ${commit.slice(0, 12)}, which ` +
      `${from.git.cwd} does not have: run this in its own repository`;
    throw new CountersignError("failed", "missing_commit", message, { commit });
  }
  const cwd = existsSync(records.cwd) ? records.cwd : from.git.cwd;
  const place = { ...from.git, cwd, stateDir: records.dir };
  return { reviewed: { ...stored, place, folder: await folderOf(records, from) }, source };
}
