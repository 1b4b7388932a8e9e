// Fills in a review's report step by step, so that an error midway loses nothing.
import type { Change } from "../git/workspace.ts";
import { fitText } from "../observers/prompt.ts";
import type { CycleRecord } from "../records/cycle.ts";
import { noticesOf } from "./cycle_record.ts";
import type { Readiness } from "./opening.ts";
import type { Reviewers } from "./reviewers.ts";
import { somePaths } from "./pass_conditions.ts";
import type { ReviewOptions, ReviewReport } from "./report.ts";
import { pathsOf } from "./subject.ts";
import type { Verified } from "./verify.ts";

const LOG_BYTES = 4096;

/** Fills in what the verify commands did. */
export function reportVerify({ tree, command, verify }: Verified, report: ReviewReport): void {
  report.tree = tree;
  report.verify_command = command;
  if (!verify) return;
  report.verify = { exit_code: verify.exit_code, ...verify.flaky && { flaky: verify.flaky } };
  report.verify_timed_out = verify.timed_out;
  report.failed_tests = verify.failed_tests;
  if (verify.exit_code !== 0) report.verify_log = fitText(verify.log, LOG_BYTES, 0);
}

/** Names the files that verify itself changed. In CI they are in no commit. */
export function reportRewrites(changes: readonly Change[], report: ReviewReport): void {
  if (changes.length === 0) return;
  report.notices.push(
    `The verify command changed ${somePaths(pathsOf(changes))}. ` +
      "This review is of the files with those changes: commit them too",
  );
}

/** Fills in what a cycle found. Its status waits until the outcome has been kept. */
export function reportCycle(
  record: CycleRecord,
  options: ReviewOptions,
  report: ReviewReport,
): void {
  report.signals = record.signals;
  report.findings = record.findings;
  report.requirements = record.requirements;
  report.hidden = record.hidden;
  report.examinations = record.examinations;
  report.waivers = record.waivers;
  report.reviews = record.reviews.map((review) => ({
    role: review.role,
    model: review.model,
    verdict: review.verdict,
    summary: review.failure?.message ?? review.summary,
    cost_usd: review.cost_usd,
    unpriced_tokens: review.unpriced_tokens,
  }));
  report.notices.push(...noticesOf(record));
  const unused = Object.keys(options.waive ?? {})
    .filter((id) => !record.waivers.some((waiver) => waiver.id === id));
  if (unused.length > 0) {
    report.notices.push(
      `Nothing that blocks has the id ${unused.join(", ")}, so it waived nothing`,
    );
  }
}

/** Says once that the Roles could not start: in the reason if that decided, and else as a notice. */
export function reportOutage(
  reviewers: Reviewers,
  { model, outage }: Readiness,
  report: ReviewReport,
): void {
  if (!outage) return;
  if (report.status !== "incomplete") {
    report.notices.push(`The Roles could not have run: ${outage.message}`);
    return;
  }
  report.code = outage.code;
  report.reviews = reviewers.roles.map(({ id, run_with_model }) => ({
    role: id,
    model: run_with_model ?? model,
    verdict: null,
    summary: "it could not be started",
    cost_usd: 0,
  }));
}
