// Gathers the evidence on a patch: the caller's cases, then the saved ones, then a review.
import { codeOf, CountersignError, messageOf } from "../core/errors.ts";
import { CASES_PER_REQUEST, selectCases } from "./cases.ts";
import type { Call, TunerContext } from "./context.ts";
import { draftFor } from "./draft.ts";
import type { BuiltCase, EvaluationRequest } from "./inputs.ts";
import type { EvaluationAnswer } from "./ras/answers.ts";
import { missingScopes } from "./ras/scopes.ts";
import { RateLimit, type Replay, replay, replayBudgetMs } from "./replay.ts";
import type { PolicyEvidence, PolicyReview, PolicyReviewer } from "./reviewer.ts";
import { assess, type Assessment, combined, type Reasons } from "./verdict.ts";

/** For asking the service which right a refused evaluation lacked. */
const PROBE_MS = 3000;

/** Everything found out about a patch, with the reasons of all parts together. */
export interface PatchEvaluation extends Reasons {
  /** The service's answer on the caller's cases. */
  answer: EvaluationAnswer;
  own: Assessment;
  replay?: Replay;
  review?: PolicyReview;
  warnings: string[];
}

/** The longest that {@link evaluatePatch} waits for others. */
export async function evaluationBudgetMs({ settings, reviewer }: TunerContext): Promise<number> {
  // A reviewer that cannot say is one that cannot review either, and fails at once.
  const review = reviewer && 2 * settings.timeoutMs + await reviewer.timeoutMs().catch(() => 0);
  return 2 * settings.evaluateTimeoutMs + PROBE_MS + (review ?? 0) +
    (settings.rules.replaySavedCases ? replayBudgetMs(settings) : 0);
}

/** What each replayed case asked, and its replies. */
export function repliesIn(
  found: Pick<PatchEvaluation, "own" | "replay">,
): PolicyEvidence["replies"] {
  return [...found.own.cases, ...found.replay?.cases ?? []].map(({ sent, answer }) => ({
    candidateMessage: sent.input.candidateMessage,
    conversationHistory: sent.input.conversationHistory,
    before: answer.base.suggestedReply,
    after: answer.draft.suggestedReply,
  }));
}

/** A 403 does not say which right is missing; the token's own description does. */
async function withMissingScopes(call: Call, error: CountersignError): Promise<CountersignError> {
  const account = await call.ras().authContext({ timeoutMs: PROBE_MS }).catch(() => undefined);
  const missing = (account ? missingScopes(account) : []).filter((s) => /preview|judge/.test(s));
  if (missing.length === 0) return error;
  const message = call.text.errors.missingScopes(missing.map((scope) => call.text.scopes[scope]));
  const details = { ...error.details, missingScopes: missing.map((s) => `reply-policy:${s}`) };
  return new CountersignError(error.kind, error.code, message, details);
}

async function askService(
  call: Call,
  request: EvaluationRequest,
  rate: RateLimit,
): Promise<{ answer: EvaluationAnswer; sent: BuiltCase[]; warnings: string[] }> {
  const { text } = call;
  const options = { timeoutMs: call.settings.evaluateTimeoutMs, onRateLimit: rate.note };
  const first = selectCases(request.cases, CASES_PER_REQUEST);
  const left = request.cases.filter((each) => !first.includes(each));
  const warnings = left.length > 0
    ? [text.evaluation.cut(left.map((c) => c.input.candidateMessage))]
    : [];
  try {
    call.progress(text.progress.evaluating(first.length));
    const answer = await call.ras().evaluate({ ...request, cases: first }, options);
    return { answer, sent: first, warnings };
  } catch (error) {
    if (codeOf(error) === "forbidden") {
      throw await withMissingScopes(call, error as CountersignError);
    }
    if (codeOf(error) !== "ras_timeout") throw error;
  }
  const sent = selectCases(first, 2);
  call.progress(text.progress.retrying);
  const answer = await call.ras().evaluate({ ...request, cases: sent }, options);
  return { answer, sent, warnings: [...warnings, text.evaluation.retried] };
}

async function askReviewer(
  call: Call,
  reviewer: PolicyReviewer,
  request: EvaluationRequest,
  replies: PolicyEvidence["replies"],
): Promise<PolicyReview> {
  call.progress(call.text.progress.reviewing);
  try {
    const { base, draft } = await draftFor(call, request);
    return await reviewer.review({ base, draft, replies, locale: call.text.locale }, call.signal);
  } catch (error) {
    return { outcome: "incomplete", cause: messageOf(error) };
  }
}

/** Throws when the caller's own cases get no answer. A later step runs only if all before it passed. */
export async function evaluatePatch(
  call: Call,
  request: EvaluationRequest,
): Promise<PatchEvaluation> {
  const { settings: { rules }, reviewer, text } = call;
  const rate = new RateLimit(call.now);
  const { answer, sent, warnings } = await askService(call, request, rate);
  const own = assess(answer, sent, rules.gateMode);
  // A misspelt key is a safeguard that is silently off.
  const { unknownRules } = call.settings;
  if (unknownRules.length > 0) warnings.push(text.errors.unknownRules(unknownRules));
  const tolerated = own.cases.filter(({ blockers }) => !blockers.includes("fact"))
    .flatMap(({ issues }) => issues.added);
  if (tolerated.length > 0) warnings.push(text.evaluation.generalIssues(tolerated.length));

  const replayed = rules.replaySavedCases && own.blockers.length === 0
    ? await replay(call, { ...request, cases: sent }, rate)
    : undefined;
  const found: PatchEvaluation = {
    ...combined(own, ...replayed ? [replayed] : []),
    answer,
    own,
    replay: replayed,
    warnings: [...warnings, ...answer.warnings],
  };
  if (reviewer && found.blockers.length === 0) {
    const { outcome } = found.review = await askReviewer(call, reviewer, request, repliesIn(found));
    if (outcome !== "approved") {
      found.blockers.push(outcome === "objected" ? "review" : "reviewIncomplete");
    }
  }
  if (call.signal?.aborted) {
    throw new CountersignError("cancelled", "cancelled", text.errors.cancelled);
  }
  return found;
}
