import { existsSync } from "node:fs";
import { join } from "node:path";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { oneLine } from "../../base/text/escape.ts";
import type { TaskReport } from "../../overseer/tasks/report.ts";
import { type Host, show, showJson } from "../host.ts";
import { hasFailedSetup, summaryBlocks } from "../../overseer/reports/task_report.ts";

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
