// Runs Roles on evidence and checks what they say. It needs neither a Supervisor nor git.
import { CountersignError, messageOf } from "../../core/errors.ts";
import { clip, oneLine } from "../../text/escape.ts";
import { type Redact, redactJson } from "../../core/redact.ts";
import { addUsd, type Budget } from "./budget.ts";
import type { Role } from "../../roles/snapshot.ts";
import type { Evidence, ReviewKind } from "./evidence.ts";
import { MAX_FINDINGS, readReport, type RoleFinding, shorten } from "./findings.ts";
import type { Finding, ObserverRunner, Report, Verdict } from "./port.ts";
import { diffHolds, fileHolds, type QuoteSource, squeeze } from "./quotes.ts";
import { recordFor, rulesFor } from "./prompt.ts";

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

/** A finding that passed its checks. */
export interface CheckedFinding extends RoleFinding {
  /** Where its quote was found, if it has one. */
  quoted_from?: QuoteSource;
}

/** Why a finding does not reach the Worker. */
export type DropReason =
  | "false_quote"
  | "stale"
  | "repeated"
  | "approved"
  | "too_many"
  | "too_late";

/** What came of one activation of a Role. */
export interface Review {
  role: string;
  kind: ReviewKind;
  model: string | null;
  /** Null is no verdict, which is never an approval. */
  verdict: Verdict | null;
  summary: string;
  /** Why there is no verdict. */
  failure: { code: string; message: string } | null;
  /** At least one for `revise` and `block`; otherwise none. */
  findings: CheckedFinding[];
  dropped: { reason: DropReason; finding: RoleFinding }[];
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. They are no part of `cost_usd`. */
  unpriced_tokens?: number;
  tool_calls: number;
  duration_ms: number;
}

/** How long a runner has to end its Observer once it is told to. */
const GRACE_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function noVerdict(code: string, message: string): CountersignError {
  return new CountersignError("failed", code, message);
}

async function sourceOf(
  { path, quote }: Finding & { quote: string },
  { diff, verify, withheld }: Evidence,
  { folder, redact }: Reviewing,
): Promise<QuoteSource | undefined> {
  if (path && !withheld?.includes(path) && await fileHolds(folder, path, quote, redact)) {
    return "file";
  }
  if (diff && await diffHolds(diff.file, quote, redact)) return "diff";
  return verify && squeeze(verify.log).includes(squeeze(quote)) ? "verify_log" : undefined;
}

async function check(
  { verdict, summary, findings }: Report,
  review: Review,
  evidence: Evidence,
  reviewing: Reviewing,
): Promise<void> {
  const { role, kind } = review;
  review.summary = clip(oneLine(reviewing.redact(summary)), 1000);
  for (const [at, given] of findings.entries()) {
    const finding = shorten(redactJson({ role, kind, verdict, ...given }, reviewing.redact));
    const { quote } = given;
    if (verdict === "approve" || at >= MAX_FINDINGS) {
      review.dropped.push({ reason: verdict === "approve" ? "approved" : "too_many", finding });
    } else if (quote === undefined) review.findings.push(finding);
    else {
      const quoted_from = await sourceOf({ ...given, quote }, evidence, reviewing);
      if (quoted_from) review.findings.push({ ...finding, quoted_from });
      else review.dropped.push({ reason: "false_quote", finding });
    }
  }
  if (verdict !== "approve" && review.findings.length === 0) {
    throw noVerdict("false_quotes", `it said "${verdict}", but quoted only text that is not there`);
  }
  review.verdict = verdict;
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
      system: rulesFor(role),
      prompt: recordFor(role, evidence, redact),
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
  const reviews = roles.map(async (role) => {
    const began = performance.now();
    const review: Review = {
      role: role.id,
      kind: evidence.kind,
      model: role.run_with_model ?? reviewing.workerModel,
      verdict: null,
      summary: "",
      failure: null,
      findings: [],
      dropped: [],
      cost_usd: 0,
      tool_calls: 0,
      duration_ms: 0,
    };
    try {
      const report = await reportOf(role, review, evidence, seconds, reviewing);
      await check(report, review, evidence, reviewing);
    } catch (error) {
      const code = error instanceof CountersignError ? error.code : "observer_failed";
      review.failure = { code, message: clip(oneLine(reviewing.redact(messageOf(error))), 500) };
      review.findings = [];
    }
    review.duration_ms = Math.round(performance.now() - began);
    await reviewing.onEnd?.(review);
    return review;
  });
  // No Observer is left running behind a failure.
  await Promise.allSettled(reviews);
  return Promise.all(reviews);
}
