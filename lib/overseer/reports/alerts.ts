// What a pull request is told of a review, line by line. SARIF and annotations both say this.
import { conclusionOf } from "../review/conclusion.ts";
import { failsAnew } from "../review/old_failures.ts";
import type { ReviewReport } from "../review/report.ts";
import { oneLine, printable } from "../../base/text/escape.ts";
import { type Remark, remarksOf } from "./remarks.ts";

/** The remarks of a review. One that failed always has a remark that blocks, so never looks clean. */
export function alertsOf(report: ReviewReport): Remark[] {
  const { status, verify, failed_tests } = report;
  const remarks = remarksOf(report);
  if (status === "passed" || status === "observed") return remarks;

  const failure = (rule: string, title: string): Remark => ({ rule, effect: "block", title });
  if (status !== "blocked") return [failure("review_incomplete", conclusionOf(report)), ...remarks];
  const isUnnamedFailure = failsAnew(verify, report.signals) && failed_tests.length === 0;
  if (isUnnamedFailure) {
    return [failure("verify_failed", `verify failed: ${report.verify_command}`), ...remarks];
  }
  if (remarks.some(({ effect }) => effect === "block")) return remarks;
  return [failure("review_blocked", conclusionOf(report))];
}

function lastLineOf({ effect, id, reason, rule }: Remark): string | undefined {
  if (effect === "waived") return `Waived: ${reason}`;
  if (effect === "allowed") return `Allowed by --allow ${rule}.`;
  if (effect === "block" && id) return `If it is meant, a person can waive it: ${id}=REASON`;
}

/** A remark as a few lines of plain text. */
export function alertText(remark: Remark): string {
  const { title, detail, quote } = remark;
  const lines = [oneLine(title), detail, quote && `Quote: ${quote}`, lastLineOf(remark)];
  return printable(lines.filter(Boolean).join("\n"));
}
