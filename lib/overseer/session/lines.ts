// What a Session tells the person.
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Summary } from "../records/summary.ts";
import { somePaths } from "../review/pass_conditions.ts";
import { waivableIds } from "../tasks/remarks.ts";
import { notReviewed } from "./calls.ts";

const SENTENCE_LENGTH = 400;
const CLEARED_SHOWN = 2;

/** The person's way past a block. */
export const HOW_TO_ACCEPT = 'If you want it as it is, reply "overseer: accept".';

/** Text as one bounded line that ends in a full stop. */
export function sentence(text: string): string {
  return clip(oneLine(text), SENTENCE_LENGTH).replace(/(?<![.!?…])$/, ".");
}

/** One sentence for each quote that cleared a kind of signal. */
function clearings(signals: Summary["signals"]): string[] {
  const byQuote = new Map<string, string>();
  for (const { effect, kind, cleared, explanation } of signals) {
    if (effect !== "cleared") continue;
    byQuote.set(`${kind} ${explanation?.asked}`, sentence(`${kind}, ${cleared}`));
  }
  return [...byQuote.values()];
}

/** What the conclusion on accepted work leaves out. */
function remarks({ signals, examinations = [], waivers = [], notices = [] }: Summary): string[] {
  const noted = new Set(signals.filter(({ effect }) => effect === "note").map(({ kind }) => kind));
  const [doubt] = examinations.flatMap(({ not_examined }) => not_examined);
  return [
    ...clearings(signals).slice(0, CLEARED_SHOWN),
    doubt && `Not examined: ${sentence(doubt.cause)}`,
    noted.size > 0 && `Noted: ${[...noted].join(", ")}.`,
    waivers.length > 0 && `Waivers: ${waivers.length}.`,
    notices[0] && sentence(notices[0]),
  ].filter((part) => typeof part === "string");
}

/**
 * The one line in which the person reads how an attempt ended.
 * `earlier` names the files whose changes were there before its task began.
 */
export function endingLine(summary: Summary, taskId: string, earlier: string[]): string {
  const { status, reason, headline = reason, conclusion = headline, worker_answer } = summary;
  const details = `Details: delegate status ${taskId}`;
  if (status === "passed" || status === "observed") {
    const leftOut = earlier.length > 0
      ? [`Not reviewed: earlier, uncommitted changes to ${sentence(somePaths(earlier))}`]
      : [];
    return [
      `Countersign: ${status}.`,
      sentence(conclusion),
      ...remarks(summary),
      ...leftOut,
      details,
    ].join(" ");
  }
  if (status !== "blocked") {
    return notReviewed(`${sentence(reason)} The next stop tries again. ${details}`);
  }
  const answer = worker_answer ? [`The agent says: ${sentence(worker_answer)}`] : [];
  const wayOut = waivableIds(summary).length > 0 ? [HOW_TO_ACCEPT] : [];
  const why = sentence(conclusion.replace(/^Blocked: /, ""));
  return ["Countersign: BLOCKED:", why, ...answer, ...wayOut, details].join(" ");
}

/** Why the attempt of a turn that paused was cancelled. */
export const PAUSED = "paused, not reviewed yet";

/** For a turn that the agent paused. */
export const PAUSED_LINE = `Countersign: ${PAUSED}`;

/** For a prompt that accepted what is named. */
export function acceptedLine(accepted: readonly string[]): string {
  return `Countersign: accepted: ${sentence(accepted.join("; "))} The next stop is reviewed again.`;
}

/** For a prompt that would accept, when there is nothing that it could. */
export const NOTHING_TO_ACCEPT_LINE = "Countersign: nothing to accept. This Session's last " +
  "verdict showed nothing that can be waived, and a test that newly fails never can.";

/** For such a prompt during a turn, when the agent's own commands could have sent it. */
export const ACCEPT_IN_TURN_LINE = "Countersign: NOT accepted, because the agent was still at " +
  'work. Send "overseer: accept" again once it has stopped.';

/** For such a prompt that the person did not write. */
export const ACCEPT_BY_OTHER_LINE =
  "Countersign: NOT accepted, because that prompt came from a timer or another program.";

/** For a turn that changed files and never reached its review. */
export function cutShortLine(reason: string): string {
  return notReviewed(`${sentence(reason)} The changes are reviewed at this Session's next stop.`);
}

/** For a turn that only read, while the files changed under it. */
export const OTHER_SESSION_LINE =
  "Countersign: nothing to review. This Session changed no file; another one works in this folder.";

/** For a turn that changed nothing, after one that was blocked. */
export const STILL_BLOCKED_LINE = "Countersign: no file changed, so the work is still BLOCKED.";

/** For a turn whose agent moved to another work tree. */
export function movedLine(folder: string): string {
  return notReviewed(
    `the work moved to ${oneLine(folder)}, which is overseen from the next prompt.`,
  );
}
