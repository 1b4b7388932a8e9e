// Results and corrections as lines of plain text.
import { printable } from "../../../text/escape.ts";
import { type Block, toTerminal } from "../../../text/blocks.ts";
import { wrap } from "../../../text/width.ts";
import { costText } from "../../../overseer/records/events.ts";
import { type CommandExamination, verifyOutcome } from "../../../overseer/observers/evidence.ts";
import { doubtLines } from "../../../overseer/observers/examination_text.ts";
import { headlineOf } from "../../../overseer/observers/findings.ts";
import type { Summary } from "../../../overseer/records/summary.ts";

const SIGNALS_SHOWN = 10;

/** An attempt's end, as the Session keeps it. */
export type Result = Summary & { task_id: string };

/** As `delegate run` would exit. */
export function exitCodeOf({ status, verify }: Summary): number {
  if (status === "cancelled") return 4;
  if (status === "incomplete") return 3;
  return status === "blocked" || (verify && verify.exit_code !== 0) ? 1 : 0;
}

function examinationLines(examination: CommandExamination): string[] {
  const proved = examination.proved ? [`Examination: ${examination.proved}`] : [];
  return [...proved, ...doubtLines(examination)];
}

function resultBlocks(result: Result): Block[] {
  const { status, reason, verify, signals, task_id, attempt, activations } = result;
  const unjudged = status === "cancelled" || status === "incomplete";
  const tone = status === "passed" ? "good" : exitCodeOf(result) === 1 ? "bad" : "warning";
  const hidden = signals.length - SIGNALS_SHOWN;
  const bullets = [
    ...result.open_findings.map((finding) => `${headlineOf(finding)}: ${finding.detail}`),
    ...signals.slice(0, SIGNALS_SHOWN).map(({ kind, path, line }) =>
      `Signal: ${kind} ${path}:${line}`
    ),
    hidden > 0 && `${hidden} more signals`,
    ...(result.examinations ?? []).flatMap(examinationLines),
    verify
      ? `Verify: ${verify.command}: ${verifyOutcome(verify)}`
      : !unjudged && "Verify: none was given, so the work is unverified",
    `Task ${task_id}, attempt ${attempt}: reviews ${activations}, ${costText(result)}`,
  ].filter((line) => line !== false);
  const why = status === "blocked" ? result.headline ?? reason : reason;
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
