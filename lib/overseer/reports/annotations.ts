// A review for GitHub Actions, as annotations in the job's log.
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { conclusionOf } from "../review/conclusion.ts";
import type { ReviewReport } from "../review/report.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { alertsOf, alertText } from "./alerts.ts";
import type { Remark } from "./remarks.ts";

const LEVELS = {
  block: "error",
  note: "warning",
  waived: "notice",
  allowed: "notice",
  cleared: "notice",
} as const;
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
export function failureAnnotation(error: unknown, { env }: { env: Env }): string {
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
    alerts.unshift({ rule: "not a pass", effect, title: conclusionOf(report), detail });
  }
  return ["error", "warning", "notice"]
    .map((level) => alerts.filter(({ effect }) => LEVELS[effect] === level))
    .flatMap((ofLevel) => ofLevel.slice(0, MOST_OF_A_LEVEL).map(annotation))
    .join("");
}
