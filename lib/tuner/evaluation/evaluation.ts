// Gathers the evidence on a patch: the caller's cases, then the saved ones, then a review.
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { CASES_PER_REQUEST, selectCases } from "./cases.ts";
import type { Call, TunerContext } from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { hasExpectations } from "./expectations.ts";
import type { BuiltCase, EvaluationRequest } from "../ras/inputs.ts";
import type { EvaluationAnswer } from "../ras/answers.ts";
import { missingScopes } from "../ras/scopes.ts";
import { RateLimit } from "../ras/rate_limit.ts";
import { casesToReplay, type Replay, replay, replayBudgetMs } from "./replay_saved.ts";
import type { PolicyEvidence, PolicyReview, PolicyReviewer } from "../policy/reviewer.ts";
import { failedReplayOf } from "./questions/kept_replays.ts";
import { tryStages } from "./stage_cases.ts";
import { assess, type Assessment, combined, type Reasons } from "./verdict.ts";

/** For asking the service which right a refused evaluation lacked. */
const PROBE_MS = 3000;

/** Everything found out about a patch, with the reasons of all parts together. */
export interface PatchEvaluation extends Reasons {
  /** The service's answer on the caller's cases. */
  answer: EvaluationAnswer;
  own: Assessment;
  /** The stages that the patch changes and that no case entered. */
  untried: string[];
  /** The id of a replay of all questions that this patch failed. */
  failedReplay?: string;
  replay?: Replay;
  review?: PolicyReview;
  warnings: string[];
}

/** The longest that {@link evaluatePatch} waits for others. */
export async function evaluationBudgetMs({ settings, reviewer }: TunerContext): Promise<number> {
  // A reviewer that cannot say is one that cannot review either, and fails at once.
  const reviewerMs = await reviewer?.timeoutMs().catch(() => 0);
  const reviewMs = reviewerMs === undefined ? 0 : 2 * settings.timeoutMs + reviewerMs;
  const replayMs = settings.rules.replaySavedCases ? replayBudgetMs(settings) : 0;
  return 2 * settings.evaluateTimeoutMs + PROBE_MS + reviewMs + replayMs;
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

/** Replays the saved cases that count. With replaying off, it has what is left of the call's time. */
async function replaySaved(
  call: Call,
  request: EvaluationRequest,
  rate: RateLimit,
  startedAt: number,
): Promise<Replay | undefined> {
  const { settings } = call;
  if (settings.rules.replaySavedCases) {
    const saved = await casesToReplay(call, request.tenantId);
    const deadline = call.now() + replayBudgetMs(settings);
    return await replay(call, request, saved, { rate, deadline });
  }
  const saved = await casesToReplay(call, request.tenantId).catch(codeOf);
  // With no home, nothing can have been saved.
  if (saved === "configuration_error") return undefined;
  if (typeof saved !== "object" || saved.damaged.length > 0 && saved.cases.length === 0) {
    return { cases: [], blockers: [], cautions: ["savedUnread"], failures: [], warnings: [] };
  }
  if (saved.cases.length === 0) return undefined;
  const deadline = startedAt + 2 * settings.evaluateTimeoutMs;
  return await replay(call, request, saved, { rate, deadline });
}

/** What the operator should know about the rules that this evaluation ran under. */
function warningsOnRules({ settings, text }: Call, own: Assessment): string[] {
  const warnings: string[] = [];
  // A misspelt key is a safeguard that is silently off.
  if (settings.unknownRules.length > 0) {
    warnings.push(text.errors.unknownRules(settings.unknownRules));
  }
  const tolerated = own.cases.filter(({ blockers }) => !blockers.includes("fact"))
    .flatMap(({ issues }) => issues.added);
  if (tolerated.length > 0) warnings.push(text.evaluation.generalIssues(tolerated.length));
  return warnings;
}

/** Throws when the caller's own cases get no answer. A later step runs only if all before it passed. */
export async function evaluatePatch(
  call: Call,
  given: EvaluationRequest,
): Promise<PatchEvaluation> {
  const { settings, reviewer, text } = call;
  // A remote service has no use for a purpose, and may refuse a member that it does not know.
  const request = { ...given, purpose: settings.local && given.purpose?.trim() || undefined };
  const startedAt = call.now();
  const rate = new RateLimit(call.now);
  const { answer, sent, warnings } = await askService(call, request, rate);
  const first = assess(answer, sent, settings.rules.gateMode);
  const deadline = startedAt + 2 * settings.evaluateTimeoutMs;
  const { own, untried, ...further } = await tryStages(call, request, first, { rate, deadline });
  warnings.push(...warningsOnRules(call, own), ...answer.warnings, ...further.warnings);

  const replayed = own.blockers.length === 0
    ? await replaySaved(call, { ...request, cases: sent }, rate, startedAt)
    : undefined;
  const { blockers, cautions } = replayed ? combined(own, replayed) : combined(own);
  const found: PatchEvaluation = {
    blockers,
    cautions,
    answer,
    own,
    untried,
    failedReplay: await failedReplayOf(call, request),
    replay: replayed,
    warnings: [...new Set([...warnings, ...replayed?.warnings ?? []])],
  };
  if (untried.length > 0) blockers.push("untried");
  if (found.failedReplay) blockers.push("replayFailed");
  // A case that was left out still said what a reply must hold. That cannot count as met.
  if (request.cases.some((each) => !sent.includes(each) && hasExpectations(each))) {
    blockers.push("expectationsUnchecked");
  }
  if (reviewer && blockers.length === 0) {
    found.review = await askReviewer(call, reviewer, request, repliesIn(found));
    if (found.review.outcome === "objected") blockers.push("review");
    if (found.review.outcome === "incomplete") blockers.push("reviewIncomplete");
  }
  if (call.signal?.aborted) {
    throw new CountersignError("cancelled", "cancelled", text.errors.cancelled);
  }
  return found;
}
