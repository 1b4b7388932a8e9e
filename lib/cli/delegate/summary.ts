// A task as people read it: the verdict, what blocks and what to do, then what was checked.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { verifyOutcome } from "../../overseer/observers/evidence.ts";
import { doubtLines } from "../../overseer/observers/examination_text.ts";
import { costText } from "../../overseer/records/events.ts";
import { describeFailedTest } from "../../overseer/review/decide.ts";
import { blockingLines, noteLines, waiveStep } from "../../overseer/tasks/remarks.ts";
import { outcomeOf, type TaskReport } from "../../overseer/tasks/report.ts";
import { SETUP_FAILED } from "../../overseer/tasks/setup.ts";
import type { Block, Tone } from "../../base/text/blocks.ts";
import { counted } from "../../base/text/counted.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { type Host, show, showJson } from "../host.ts";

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
  if (verify && verify.exit_code !== 0) {
    const sentence = `Not done: the Worker has stopped, and verify ${verifyText(report)}.`;
    return { label: "verify failed", sentence, tone: "bad" };
  }
  const word = status === "disabled" ? "finished" : status;
  const verified = verify ? "verify succeeded" : "no verify command ran";
  if (changed_files === 0) {
    const sentence =
      `The Worker changed no file, and ${verified}. Check that this is what you wanted.`;
    return { label: `nothing changed (${word})`, sentence, tone: "warning" };
  }
  if (status === "passed") {
    return {
      label: word,
      sentence: `Passed: every Role approved the change, and ${verified}.`,
      tone: "good",
    };
  }
  const sentence = status === "disabled"
    ? `The Worker has finished, and ${verified}. Nobody reviewed its change.`
    : `Nothing blocks, and ${verified}. No Role judged the finished change, so this is not a pass.`;
  return { label: word, sentence, tone: "warning" };
}

/** How a task stands, in the user's words. */
export function standingOf(report: TaskReport): Standing {
  const { state, oversight: { status } } = report;
  if (state === "running") {
    return { label: state, sentence: "It is still running.", tone: "warning" };
  }
  const isStuck = status === "blocked" || status === "incomplete";
  if (state === "completed" && !isStuck) return unblockedStanding(report);
  const label = state === "completed" ? status : state;
  const why = clip(report.headline ?? report.reason ?? "", MESSAGE_LENGTH).replace(/\.$/, "");
  return { label, sentence: `${label[0]!.toUpperCase()}${label.slice(1)}: ${why}.`, tone: "bad" };
}

function hasFailedSetup({ state, reason }: TaskReport): boolean {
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
    return [`Mend the cause, or the command: delegate follow ${id} "Go on." --setup CMD`];
  }
  const resume = outcome === "failed" ? "Mend the cause, then go on" : "Go on";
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
    ...section("Notes", [...report.warnings ?? [], ...noteLines(report)]),
    ...section("What was checked", checkedLines(report)),
  ];
}

/** Prints a report, secrets masked. */
export function showReport(
  host: Host,
  unmasked: TaskReport,
  json: boolean,
  runsWorker = true,
): void {
  const report = redactJson(unmasked, redactor(secretsIn(host.env)));
  if (json) return showJson(host, report);
  const { branch, cwd, folder, verify, attempt } = report;
  show(host, summaryBlocks(report, runsWorker));
  // These are not wrapped, so that they can be copied.
  const places = branch ? [`Branch: ${branch}`, `Worktree: ${cwd}`] : [];
  const logs = join(folder, "attempts", String(attempt));
  const log = join(logs, "verify.log");
  if (hasFailedSetup(report)) places.push(`Setup log: ${join(logs, "setup.log")}`);
  if (verify && verify.exit_code !== 0 && existsSync(log)) places.push(`Verify log: ${log}`);
  places.push(`Artifacts: ${folder}`);
  host.stdout.write(`\n${places.map(oneLine).join("\n")}\n`);
}
