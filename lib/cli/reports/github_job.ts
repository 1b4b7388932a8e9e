// What a review does to the GitHub Actions job that it runs in.
import { appendFile } from "node:fs/promises";
import { setting } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { randomHex } from "../../base/ids.ts";
import type { ReviewReport } from "../../overseer/review/report.ts";
import { type Host, progress } from "../host.ts";
import { reviewMarkdown } from "../../overseer/reports/review_report.ts";

/**
 * Has the runner take what follows as plain text, since a test's output or a Role's words could
 * pose as a workflow command. Returns what to call before the annotations.
 */
export function pauseCommands(host: Host): () => void {
  const token = randomHex(16);
  host.stdout.write(`::stop-commands::${token}\n`);
  return () => host.stdout.write(`::${token}::\n`);
}

/** Adds the report to the job's summary. A summary that cannot be written changes no verdict. */
export async function addJobSummary(report: ReviewReport, host: Host): Promise<void> {
  const file = setting(host.env, "GITHUB_STEP_SUMMARY");
  const skip = (why: string): void => progress(host, `[review] no job summary was written: ${why}`);
  if (!file) return skip("GITHUB_STEP_SUMMARY is not set");
  await appendFile(file, reviewMarkdown(report)).catch((error) => skip(messageOf(error)));
}
