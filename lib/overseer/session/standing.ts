// How a Session's work stands between turns.
import { countersignHome, type Env } from "../../base/env.ts";
import { fileStore } from "../../store/files.ts";
import { DecisionStore } from "../records/decisions.ts";
import type { Status, Summary } from "../records/summary.ts";
import { waivableIds } from "../tasks/remarks.ts";
import { blockedNote } from "./lines.ts";
import type { SessionRecord } from "./record.ts";

const STANDINGS: Partial<Record<Status, SessionRecord["standing"]>> = {
  passed: "accepted",
  observed: "accepted",
  blocked: "blocked",
};

/** How work stands after an attempt with this status. */
export function standingOf(status: Status): SessionRecord["standing"] {
  return STANDINGS[status] ?? "unreviewed";
}

/** Notes in the record how a review ended. */
export function noteEnding(record: SessionRecord, summary: Summary): void {
  const isBlocked = summary.status === "blocked";
  record.standing = standingOf(summary.status);
  record.block = isBlocked ? { tree: summary.tree, ids: waivableIds(summary) } : null;
  if (isBlocked) record.for_agent = blockedNote(summary);
}

/** Once the person has waived something that blocked the work, it is due for a new review. */
export async function noteWaivers(record: SessionRecord, cwd: string, env: Env): Promise<void> {
  const { standing, block } = record;
  if (standing !== "blocked" || !block?.ids.length) return;
  // Nothing is written here, so there is nothing to mask.
  const decisions = await DecisionStore.open(
    fileStore(countersignHome(env)),
    { cwd, env },
    (text) => text,
  );
  const waivers = await decisions.waivers();
  if (!waivers.some(({ id }) => block.ids.includes(id))) return;
  record.standing = "unreviewed";
  record.block = null;
  record.for_agent = null;
}
