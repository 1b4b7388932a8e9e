// A task's closing summary.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { clip, oneLine } from "../../text/escape.ts";
import { redactJson, redactor, secretsIn } from "../../core/redact.ts";
import type { Block } from "../../text/blocks.ts";
import { outcomeOf, type TaskReport } from "../../overseer/tasks/report.ts";
import { costText, dollars } from "../../overseer/records/events.ts";
import { verifyOutcome } from "../../overseer/observers/evidence.ts";
import { headlineOf } from "../../overseer/observers/findings.ts";
import { type Host, show, showJson } from "../host.ts";

const SIGNALS_SHOWN = 20;

function verifyLine({ verify, verify_command: command, verify_timed_out }: TaskReport): string {
  if (command === null) return "Verify: none was given, so the work is unverified";
  const outcome = verify && verifyOutcome({ ...verify, command, timed_out: verify_timed_out });
  return `Verify: ${command}: ${outcome ?? "no result"}`;
}

function changeLines({ changed_files: count, withheld_files: withheld }: TaskReport): string[] {
  if (count === null) return [];
  const files = count === 0 ? "no file was changed" : `${count} file${count === 1 ? "" : "s"}`;
  const unseen = `Not shown to the Observers, as secret: ${clip(withheld.join(", "), 500)}`;
  return [`Change: ${files}`, ...withheld.length > 0 ? [unseen] : []];
}

function oversightLines({ state, oversight, no_verdicts }: TaskReport): string[] {
  const { status, profile, cost_usd, roles, activations, findings, corrections } = oversight;
  if (status === "disabled") return ["Oversight: disabled"];
  const silent = no_verdicts > 0 ? ` (${no_verdicts} with no verdict)` : "";
  return [
    `Oversight: ${profile}, ${state === "running" ? "under way" : status}, ${dollars(cost_usd)}`,
    `Roles ${roles}, activations ${activations}${silent}, findings ${findings}, ` +
    `corrections ${corrections}, terminal cycles ${oversight.terminal_cycles}`,
  ];
}

/** A report as people read it. */
export function summaryBlocks(report: TaskReport): Block[] {
  const { task_id, attempt, state, reason, worker, open_findings, signals } = report;
  const { status } = report.oversight;
  const blocks: Block[] = [{ heading: `Task ${task_id}, attempt ${attempt}: ${state}` }];
  if (worker?.message) blocks.push({ text: `The Worker said: ${clip(worker.message, 2000)}` });
  const cost = worker ? [`Worker: ${costText(worker)}`] : [];
  blocks.push({
    bullets: [...cost, ...changeLines(report), verifyLine(report), ...oversightLines(report)],
  });
  for (const text of report.warnings ?? []) blocks.push({ text, tone: "warning" });
  if (reason) {
    const tone = outcomeOf(report) === "done" ? "good" : "bad";
    blocks.push({ text: `${state === "completed" ? status : state}: ${reason}`, tone });
  }
  if (open_findings.length > 0) {
    const bullets = open_findings.map((finding) => `${headlineOf(finding)}: ${finding.detail}`);
    blocks.push({ heading: "Open findings" }, { bullets });
  }
  if (signals.length > 0) {
    const bullets = signals.slice(0, SIGNALS_SHOWN)
      .map(({ kind, path, line, detail }) => `${kind} ${path}:${line}: ${detail}`);
    if (signals.length > SIGNALS_SHOWN) bullets.push(`${signals.length - SIGNALS_SHOWN} more`);
    blocks.push({ heading: "Signals" }, { bullets });
  }
  return blocks;
}

/** Prints a report, secrets masked. */
export function showReport(host: Host, unmasked: TaskReport, json: boolean): void {
  const report = redactJson(unmasked, redactor(secretsIn(host.env)));
  if (json) return showJson(host, report);
  const { branch, cwd, folder, verify, attempt } = report;
  show(host, summaryBlocks(report));
  const log = join(folder, "attempts", String(attempt), "verify.log");
  // Not wrapped, so that they can be copied.
  const places = [
    ...branch ? [`Branch: ${branch}`, `Worktree: ${cwd}`] : [],
    ...verify && verify.exit_code !== 0 && existsSync(log) ? [`Verify log: ${log}`] : [],
    `Artifacts: ${folder}`,
  ];
  host.stdout.write(`\n${places.map(oneLine).join("\n")}\n`);
}
