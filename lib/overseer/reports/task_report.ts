// A task as people read it: the verdict, what blocks and what to do, then what was checked.
import { verifyOutcome } from "../observers/evidence.ts";
import { doubtLines } from "../observers/examination_text.ts";
import { costText } from "../records/events.ts";
import { conclusionOf, requirementLine } from "../review/conclusion.ts";
import { failsAnew } from "../review/old_failures.ts";
import { describeFailedTest } from "../review/decide.ts";
import { blockingLines, noteLines, waiveStep } from "../tasks/remarks.ts";
import { outcomeOf, type TaskReport } from "../tasks/report.ts";
import { SETUP_FAILED } from "../tasks/setup.ts";
import type { Block, Tone } from "../../base/text/blocks.ts";
import { counted } from "../../base/text/counted.ts";
import { clip } from "../../base/text/escape.ts";

const MOST_ITEMS = 20;
const MESSAGE_LENGTH = 2000;

/** How a task stands: a few words for its heading, and a sentence. */
interface Standing {
  label: string;
  sentence: string;
  tone: Tone;
}

function verifyText({ verify, verify_command: command, verify_timed_out }: TaskReport): string {
  const outcome = verify &&
    verifyOutcome({ ...verify, command: command ?? "", timed_out: verify_timed_out });
  return outcome ?? "no result";
}

/** The standing of a task whose Worker and review both came to their end, and that nothing blocks. */
function unblockedStanding(report: TaskReport): Standing {
  const { verify, changed_files, oversight: { status } } = report;
  if (failsAnew(verify, report.signals)) {
    const sentence = `Not done: the Worker has stopped, and verify ${verifyText(report)}.`;
    return { label: "verify failed", sentence, tone: "bad" };
  }
  const word = status === "disabled" ? "finished" : status;
  const verified = verify
    ? `verify ${verify.exit_code === 0 ? "succeeded" : "fails as it did before"}`
    : "no verify command ran";
  if (changed_files === 0) {
    const sentence =
      `The Worker changed no file, and ${verified}. Check that this is what you wanted.`;
    return { label: `nothing changed (${word})`, sentence, tone: "warning" };
  }
  const sentence = status === "disabled"
    ? `The Worker has finished, and ${verified}. Nobody reviewed its change.`
    : concluded(report);
  return { label: word, sentence, tone: status === "passed" ? "good" : "warning" };
}

function concluded(report: TaskReport): string {
  const { oversight: { status }, headline, reason, open_findings, noted_findings = [] } = report;
  const findings = [...open_findings, ...noted_findings];
  return conclusionOf({ ...report, status, headline: headline ?? reason ?? "", findings });
}

/** How a task stands, in the user's words. */
export function standingOf(report: TaskReport): Standing {
  const { state, oversight: { status } } = report;
  if (state === "running") {
    return { label: state, sentence: "It is still running.", tone: "warning" };
  }
  const isStuck = status === "blocked" || status === "incomplete";
  if (state === "completed" && !isStuck) return unblockedStanding(report);
  if (state === "completed") return { label: status, sentence: concluded(report), tone: "bad" };
  const why = clip(report.reason ?? "", MESSAGE_LENGTH).replace(/\.$/, "");
  const sentence = `${state[0]!.toUpperCase()}${state.slice(1)}: ${why}.`;
  return { label: state, sentence, tone: "bad" };
}

/** Whether the task failed before its Worker started, in `setup`. */
export function hasFailedSetup({ state, reason }: TaskReport): boolean {
  return state === "failed" && Boolean(reason?.startsWith(SETUP_FAILED));
}

/** What the user can do now, each with its command. */
export function nextSteps(report: TaskReport, runsWorker: boolean): string[] {
  const { task_id: id, state, oversight: { status } } = report;
  if (state === "running") {
    return [`Wait for it: delegate wait ${id}`, `Or end it: delegate stop ${id}`];
  }
  const outcome = outcomeOf(report);
  if (outcome === "done") {
    if (report.branch === null || report.changed_files === 0) return [];
    return [`See the work: delegate diff ${id}`, `Bring it into your files: delegate apply ${id}`];
  }
  if (hasFailedSetup(report)) {
    return [`Fix the cause, or the command: delegate follow ${id} "Go on." --setup CMD`];
  }
  const resume = outcome === "failed" ? "Fix the cause, then go on" : "Go on";
  const goOn = outcome === "refused"
    ? `Tell the Worker what to do: delegate follow ${id} "TEXT"`
    : `${resume}: delegate follow ${id} "Go on."`;
  const steps = [runsWorker ? goOn : "Go on in the Session that started this task."];
  return status === "blocked" ? [...steps, ...waiveStep(report)] : steps;
}

/** What was checked and what was not, each in one line. */
export function checkedLines(report: TaskReport): string[] {
  const { changed_files, withheld_files, verify_command, examinations = [], oversight, worker } =
    report;
  const lines = [];
  if (changed_files !== null) lines.push(`Change: ${counted(changed_files, "file")}`);
  if (withheld_files.length > 0) {
    lines.push(`Not shown to the Roles, as secret: ${clip(withheld_files.join(", "), 500)}`);
  }
  lines.push(
    verify_command === null
      ? "Verify: none applies, so the work is unverified"
      : `Verify: ${verify_command}: ${verifyText(report)}`,
  );
  for (const examination of examinations) {
    if (examination.proved) lines.push(`Examination: ${examination.proved}`);
    lines.push(...doubtLines(examination));
  }
  if (oversight.status === "disabled" && verify_command !== null) {
    lines.push("Signals and examination: not run (--rules balanced turns them on)");
  }
  if (oversight.profile === null) lines.push("Roles: none (--oversee names a Profile)");
  else {
    const silent = report.no_verdicts > 0 ? ` (${report.no_verdicts} with no verdict)` : "";
    const reviews = counted(oversight.activations, "review") + silent;
    const findings = counted(oversight.findings, "finding");
    lines.push(`Profile ${oversight.profile}: ${reviews}, ${findings}, ${costText(oversight)}`);
  }
  const sent = oversight.corrections > 0
    ? `, corrected ${counted(oversight.corrections, "time")}`
    : "";
  // Codex gives its tokens only at a normal end, so a run that was cut off has no figure.
  const cost = worker?.cost_usd || worker?.unpriced_tokens ? costText(worker) : "no cost reported";
  if (worker) lines.push(`Worker: ${cost}${sent}`);
  return lines;
}

function section(heading: string, items: readonly string[]): Block[] {
  const bullets = items.slice(0, MOST_ITEMS);
  if (items.length > MOST_ITEMS) {
    bullets.push(`${items.length - MOST_ITEMS} more: --json lists them all`);
  }
  return items.length > 0 ? [{ heading }, { bullets }] : [];
}

/** A report as people read it. `runsWorker` is false for the task of another host. */
export function summaryBlocks(report: TaskReport, runsWorker = true): Block[] {
  const { task_id, attempt } = report;
  const { label, sentence, tone } = standingOf(report);
  const said = report.worker_answer || report.worker?.message;
  const isRefused = outcomeOf(report) === "refused";
  return [
    { heading: `Task ${task_id}, attempt ${attempt}: ${label}` },
    { text: sentence, tone },
    ...section("Failing tests", report.failed_tests?.map(describeFailedTest) ?? []),
    ...section(isRefused ? "What blocks" : "Still open", blockingLines(report)),
    ...said ? [{ text: `The Worker said: ${clip(said, MESSAGE_LENGTH)}` }] : [],
    ...section("Next", nextSteps(report, runsWorker)),
    ...section("Requirements", report.requirements?.map(requirementLine) ?? []),
    ...section("Notes", [...report.warnings ?? [], ...noteLines(report)]),
    ...section("What was checked", checkedLines(report)),
  ];
}
