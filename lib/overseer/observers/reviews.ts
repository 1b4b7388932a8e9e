// Runs Roles on evidence and checks what they say. It needs neither a Supervisor nor git.
import { CountersignError, messageOf } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Redact } from "../../base/redact.ts";
import type { Role } from "../config/snapshot.ts";
import { addUsd, type Budget } from "./budget.ts";
import { type CheckedReport, checkFindings, lostGrounds } from "./checks.ts";
import { checkClaims, withinPowers } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import type { ObserverRunner, Report, ReviewKind, Verdict } from "./port.ts";
import { recordFor } from "./prompt.ts";
import { readReport } from "./report.ts";
import { reportSchemaFor } from "./report_schema.ts";
import { rulesFor } from "./rules.ts";

/** What the reviews of one attempt, or one evaluation, share. */
export interface Reviewing {
  observe: ObserverRunner;
  /** What Observers may read, and where quotes are looked for. */
  folder: string;
  /** For Roles that name no model. */
  workerModel: string | null;
  budget: Budget;
  redact: Redact;
  signal?: AbortSignal;
  /** Called when an Observer starts. None does once the budget is spent. */
  onStart?(role: string, kind: ReviewKind): void;
  /** Called as each review ends, and awaited. */
  onEnd?(review: Review): void | Promise<void>;
}

/** What came of one activation of a Role. */
export interface Review extends CheckedReport {
  role: string;
  kind: ReviewKind;
  model: string | null;
  /** Null is no verdict, which is never an approval. */
  verdict: Verdict | null;
  summary: string;
  /** Why there is no verdict. */
  failure: { code: string; message: string } | null;
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. They are no part of `cost_usd`. */
  unpriced_tokens?: number;
  tool_calls: number;
  duration_ms: number;
  /** What the user should know of the run, such as a setting that was not followed. */
  notices?: string[];
}

/** How long a runner has to end its Observer once it is told to. */
const GRACE_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function noVerdict(code: string, message: string): CountersignError {
  return new CountersignError("failed", code, message);
}

/** The review of a Role that has not run yet. */
function emptyReview(role: Role, kind: ReviewKind, workerModel: string | null): Review {
  return {
    role: role.id,
    kind,
    model: role.run_with_model ?? workerModel,
    verdict: null,
    summary: "",
    failure: null,
    findings: [],
    dropped: [],
    cost_usd: 0,
    tool_calls: 0,
    duration_ms: 0,
  };
}

/** Runs the Observer until it ends or must. Fills in the review's usage as it goes. */
async function reportOf(
  role: Role,
  review: Review,
  evidence: Evidence,
  seconds: number,
  reviewing: Reviewing,
): Promise<Report> {
  const { budget, folder, redact } = reviewing;
  const late = new AbortController();
  const causes = [late.signal, budget.signal, ...reviewing.signal ? [reviewing.signal] : []];
  const signal = AbortSignal.any(causes);
  function throwIfStopped(paidFor = false): void {
    if (reviewing.signal?.aborted) throw noVerdict("cancelled", "it was stopped");
    if (late.signal.aborted) throw noVerdict("timed_out", `it timed out after ${seconds} s`);
    if (budget.signal.aborted && !paidFor) throw noVerdict("budget_spent", budget.spentMessage);
  }
  throwIfStopped();

  const timers = [setTimeout(() => late.abort(), Math.min(seconds * 1000, LONGEST_TIMER_MS))];
  let abandon = (): void => {};
  const abandoned = new Promise<never>((_, reject) => {
    abandon = () => void timers.push(setTimeout(reject, GRACE_MS));
  });
  signal.addEventListener("abort", abandon);
  try {
    reviewing.onStart?.(role.id, evidence.kind);
    const running = reviewing.observe({
      role: role.id,
      model: review.model,
      thinkingLevel: role.thinking_level,
      system: rulesFor(role, evidence.kind),
      prompt: recordFor(role, evidence, redact),
      reportSchema: reportSchemaFor(role, evidence.kind),
      tools: role.tools,
      folder,
      files: evidence.diff ? [evidence.diff.file] : [],
      withheld: evidence.withheld ?? [],
      maxToolCalls: role.max_tool_calls,
      maxCostUsd: budget.left,
      signal,
      onUsage({ costUsd, toolCalls, unpricedTokens = 0 }) {
        if (unpricedTokens > 0) {
          review.unpriced_tokens = (review.unpriced_tokens ?? 0) + unpricedTokens;
        }
        if (costUsd > 0) review.cost_usd = addUsd(review.cost_usd, costUsd);
        review.tool_calls += toolCalls;
        budget.charge(costUsd, unpricedTokens);
      },
      onNotice(text) {
        (review.notices ??= []).push(clip(oneLine(redact(text)), 300));
      },
      onModel(model) {
        review.model ??= clip(oneLine(redact(model)), 200);
      },
    });
    const answer = await Promise.race([running, abandoned]).catch((error) => {
      throwIfStopped();
      throw error;
    });
    throwIfStopped(true);
    return readReport(answer, folder);
  } finally {
    signal.removeEventListener("abort", abandon);
    timers.forEach(clearTimeout);
  }
}

/**
 * Runs one Observer for each Role, side by side, within `seconds` and the budget, and checks their
 * findings. Whatever goes wrong with an Observer is a review with no verdict: only `onEnd` throws.
 */
export async function runReviews(
  roles: readonly Role[],
  evidence: Evidence,
  seconds: number,
  reviewing: Reviewing,
): Promise<Review[]> {
  const { folder, redact } = reviewing;
  const reviews = roles.map(async (role) => {
    const began = performance.now();
    const review = emptyReview(role, evidence.kind, reviewing.workerModel);
    try {
      const given = await reportOf(role, review, evidence, seconds, reviewing);
      const report = withinPowers(given, role, evidence.kind);
      review.summary = clip(oneLine(redact(report.summary)), 1000);
      const { notices, doubt, ...claims } = checkClaims(report, evidence, redact);
      const checked = await checkFindings(report, { role: role.id, evidence, folder, redact });
      Object.assign(review, checked, claims);
      if (notices.length > 0) (review.notices ??= []).push(...notices);
      const groundless = lostGrounds(report.verdict, review, doubt);
      if (groundless) throw groundless;
      review.verdict = report.verdict;
    } catch (error) {
      const code = error instanceof CountersignError ? error.code : "observer_failed";
      review.failure = { code, message: clip(oneLine(redact(messageOf(error))), 500) };
      review.findings = [];
      delete review.requirements;
      delete review.cleared;
    }
    review.duration_ms = Math.round(performance.now() - began);
    await reviewing.onEnd?.(review);
    return review;
  });
  // No Observer is left running behind a failure.
  await Promise.allSettled(reviews);
  return Promise.all(reviews);
}
