// Results and corrections as lines of plain text.
import { clip, printable } from "../../../../base/text/escape.ts";
import { type Block, toTerminal } from "../../../../base/text/blocks.ts";
import { wrap } from "../../../../base/text/width.ts";
import { costText } from "../../../records/events.ts";
import { type CommandExamination, verifyOutcome } from "../../../observers/evidence.ts";
import { doubtLines } from "../../../observers/examination_text.ts";
import { blockingLines, noteLines, waivableIds, waiveStep } from "../../../tasks/remarks.ts";
import { requirementLine } from "../../../review/conclusion.ts";
import { failsAnew } from "../../../review/old_failures.ts";
import type { Ended } from "../../../session/calls.ts";
import { HOW_TO_ACCEPT, PAUSED, PAUSED_LINE } from "../../../session/lines.ts";
import type { Summary } from "../../../records/summary.ts";

const ITEMS_SHOWN = 20;
const ANSWER_LENGTH = 2000;

/** An attempt's end, as the Session keeps it. */
export type Result = Ended;

/** As `delegate run` would exit. */
export function exitCodeOf({ status, verify, signals }: Summary): number {
  if (status === "cancelled") return 4;
  if (status === "incomplete") return 3;
  return status === "blocked" || failsAnew(verify, signals) ? 1 : 0;
}

function examinationLines(examination: CommandExamination): string[] {
  const proved = examination.proved ? [`Examination: ${examination.proved}`] : [];
  return [...proved, ...doubtLines(examination)];
}

function bounded(items: readonly string[]): string[] {
  const hidden = items.length - ITEMS_SHOWN;
  return hidden > 0 ? [...items.slice(0, ITEMS_SHOWN), `${hidden} more`] : [...items];
}

/** The Worker's side of a block, and what the person can do about it. */
function disputeLines(result: Result): string[] {
  if (result.status !== "blocked") return [];
  const { worker_answer: answer } = result;
  return [
    ...answer ? [`The Worker said: ${clip(answer, ANSWER_LENGTH)}`] : [],
    "Next: tell the Worker what to do",
    ...waivableIds(result).length > 0 ? [HOW_TO_ACCEPT] : [],
    ...waiveStep(result).map((step) => `${step}, and then /oversee`),
  ];
}

function resultBlocks(result: Result): Block[] {
  const { status, reason, verify, task_id, attempt, activations } = result;
  if (reason === PAUSED) return [{ text: PAUSED_LINE, tone: "warning" }];
  const unjudged = status === "cancelled" || status === "incomplete";
  const tone = status === "passed" ? "good" : exitCodeOf(result) === 1 ? "bad" : "warning";
  const bullets = [
    ...bounded((result.requirements ?? []).map(requirementLine)),
    ...bounded(blockingLines(result)),
    ...disputeLines(result),
    ...bounded(noteLines(result)).map((line) => `Note: ${line}`),
    ...result.notices ?? [],
    ...(result.examinations ?? []).flatMap(examinationLines),
    verify
      ? `Verify: ${verify.command}: ${verifyOutcome(verify)}`
      : !unjudged && "Verify: none was given, so the work is unverified",
    `Task ${task_id}, attempt ${attempt}: reviews ${activations}, ${costText(result)}`,
  ].filter((line) => line !== false);
  // A result that an earlier release stored has no conclusion.
  const { headline = reason, conclusion = headline } = result;
  const why = unjudged ? reason : conclusion.replace(/^Blocked: /, "");
  return [{ text: `Oversight ${status}: ${why}`, tone }, { bullets }];
}

/** A message to the Worker, wrapped with its indentation kept. */
export function plainLines(text: string, columns: number): string[] {
  return printable(text).replaceAll("\t", "  ").split("\n").flatMap((line) => {
    const indent = /^ */.exec(line)![0].slice(0, columns / 2);
    return line.trim()
      ? wrap(line.trim(), columns - indent.length).map((part) => indent + part)
      : "";
  });
}

/** How an attempt ended. */
export function resultLines(result: Result, columns: number, color: boolean): string[] {
  return toTerminal(resultBlocks(result), { columns, color }).split("\n").filter(Boolean);
}
