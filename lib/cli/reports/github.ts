// A review for GitHub Actions: annotations in the job's log, and a job summary.
import { appendFile } from "node:fs/promises";
import { setting } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { randomHex } from "../../base/ids.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import type { ReviewReport } from "../../overseer/review/report.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { type Host, progress } from "../host.ts";
import { reviewMarkdown, verdictOf } from "../overseer/review_report.ts";
import { alertsOf, alertText } from "./alerts.ts";
import type { Remark } from "./remarks.ts";

const LEVELS = { block: "error", note: "warning", waived: "notice", allowed: "notice" } as const;
/** GitHub shows only this many annotations of each level from one step. */
const MOST_OF_A_LEVEL = 10;
const MESSAGE_LENGTH = 4000;

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return escapeData(oneLine(text)).replace(/[:,]/g, encodeURIComponent);
}

function annotation(remark: Remark): string {
  const { effect, rule, path, line } = remark;
  const properties = [`title=${escapeProperty(`Countersign: ${rule}`)}`];
  if (path) properties.push(`file=${escapeProperty(path)}`, `line=${line || 1}`);
  const text = escapeData(clip(alertText(remark), MESSAGE_LENGTH));
  return `::${LEVELS[effect]} ${properties.join(",")}::${text}\n`;
}

/** The annotation of a review that ended with no report. */
export function failureAnnotation(error: unknown, { env }: Host): string {
  const title = redactor(secretsIn(env))(messageOf(error));
  return annotation({ rule: "no review", effect: "block", title });
}

/** The workflow commands that put a report's remarks at their lines. */
export function reviewAnnotations(report: ReviewReport, lacksPass = false): string {
  const alerts = alertsOf(report);
  // A green job would otherwise look like an approval.
  if (report.status === "observed" && !report.has_pass) {
    const detail = lacksPass ? "--require-pass fails this job: name a Profile to earn one." : "";
    const effect = lacksPass ? "block" : "note";
    alerts.unshift({ rule: "not a pass", effect, title: verdictOf(report), detail });
  }
  return ["error", "warning", "notice"]
    .map((level) => alerts.filter(({ effect }) => LEVELS[effect] === level))
    .flatMap((ofLevel) => ofLevel.slice(0, MOST_OF_A_LEVEL).map(annotation))
    .join("");
}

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
