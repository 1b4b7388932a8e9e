// What a Session says when an attempt is over.
import { clip, oneLine } from "../../base/text/escape.ts";
import { describeFinding } from "../observers/findings.ts";
import type { Summary } from "../records/summary.ts";
import { somePaths } from "../review/pass_conditions.ts";
import { notReviewed } from "./calls.ts";

const SENTENCE_LENGTH = 400;

function sentence(text: string): string {
  return clip(oneLine(text), SENTENCE_LENGTH).replace(/(?<![.!?…])$/, ".");
}

/** What accepted work rests on, and what it does not. */
function grounds({ status, verify, signals, examinations = [], waivers = [] }: Summary): string[] {
  const noted = [...new Set(signals.map(({ kind }) => kind))];
  const [doubt] = examinations.flatMap(({ not_examined }) => not_examined);
  return [
    verify ? `"${oneLine(verify.command)}" is green.` : "No verify command ran.",
    status === "passed" ? "Every Role approved." : "No Role reviewed the result.",
    doubt && `Not examined: ${sentence(doubt.cause)}`,
    noted.length > 0 && `Noted: ${noted.join(", ")}.`,
    waivers.length > 0 && `Waivers: ${waivers.length}.`,
  ].filter((part) => typeof part === "string");
}

/**
 * The one line in which the person reads how an attempt ended.
 * `earlier` names the files whose changes were there before its task began.
 */
export function endingLine(summary: Summary, taskId: string, earlier: string[]): string {
  const { status, reason, headline = reason, worker_answer } = summary;
  const details = `Details: delegate status ${taskId}`;
  if (status === "passed" || status === "observed") {
    const leftOut = earlier.length > 0
      ? [`Not reviewed: earlier, uncommitted changes to ${sentence(somePaths(earlier))}`]
      : [];
    return [`Countersign: ${status}.`, ...grounds(summary), ...leftOut, details].join(" ");
  }
  if (status !== "blocked") {
    return notReviewed(`${sentence(reason)} The next stop tries again. ${details}`);
  }
  const answer = worker_answer ? [`The agent says: ${sentence(worker_answer)}`] : [];
  return ["Countersign: BLOCKED:", sentence(headline), ...answer, details].join(" ");
}

/** For the agent's next prompt, so that "mend that" means something to it. */
export function blockedNote({ reason, headline = reason, open_findings }: Summary): string {
  return [
    `[Oversight] An automatic review ended the last turn as blocked: ${sentence(headline)}`,
    ...open_findings.map(describeFinding),
  ].join("\n\n");
}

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
