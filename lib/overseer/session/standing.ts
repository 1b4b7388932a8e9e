// How a Session's work stands between turns.
import { countersignHome, type Env } from "../../base/env.ts";
import { fileStore } from "../../store/files.ts";
import { DecisionStore } from "../records/decisions.ts";
import type { Status, Summary } from "../records/summary.ts";
import { waivableIds } from "../tasks/remarks.ts";
import { holdTrees, releaseTrees } from "./earlier_tests.ts";
import { cutShortLine, PAUSED_LINE } from "./lines.ts";
import { blockedNote, PAUSED_NOTE } from "./messages.ts";
import type { OpenTurn, SessionRecord } from "./record.ts";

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
export function noteEnding(record: SessionRecord, turn: OpenTurn, summary: Summary): void {
  const isBlocked = summary.status === "blocked";
  record.standing = standingOf(summary.status);
  record.block = isBlocked ? { tree: summary.tree, ids: waivableIds(summary) } : null;
  if (isBlocked) record.for_agent = blockedNote(summary);
  if (record.standing === "accepted") releaseTrees(record);
  else holdTrees(record, turn);
}

/** A turn that ends with no verdict may have been sent back before, which the person has seen. */
function noteNoVerdict(record: SessionRecord, summary: Summary): void {
  record.standing = "unreviewed";
  if (summary.terminal_cycles > 0) record.block = { tree: summary.tree, ids: waivableIds(summary) };
}

/** Notes that a turn with work to review was cut short. */
export function noteCutShort(record: SessionRecord, turn: OpenTurn, summary: Summary): void {
  noteNoVerdict(record, summary);
  holdTrees(record, turn);
  record.for_person = record.last_line = cutShortLine(summary.reason);
}

/** Notes a pause. Its tests are the person's to judge, unless a review has already objected. */
export function notePause(record: SessionRecord, turn: OpenTurn, summary: Summary): void {
  noteNoVerdict(record, summary);
  if (summary.terminal_cycles > 0) holdTrees(record, turn);
  record.for_agent = PAUSED_NOTE;
  record.last_line = PAUSED_LINE;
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
