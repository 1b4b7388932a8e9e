// Replays candidates' messages under the base policy and the draft, and gives the verdicts.
import { sameJson } from "../../base/json.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { type Judgement, judgePair } from "./judge.ts";
import type { Model } from "./model.ts";
import { changes } from "./policy.ts";
import { Rejection } from "./rejection.ts";
import { type Case, type Input, RUBRIC_VERSION } from "./requests.ts";
import {
  answerAndCheckRules,
  answerBoth,
  type AnsweredPair,
  causeOf,
  type DraftContext,
} from "./sides.ts";
import { type Stage, STAGES } from "./stages.ts";
import type { Text } from "../locales/authority_words.ts";
import { type Turn, turnOf } from "./turn.ts";

interface CaseJudgement extends Partial<Judgement> {
  source: "llm" | "upstream_blocker" | "judge_error";
  recommendedForPublish: boolean;
}

interface ReplayedCase extends Case, AnsweredPair {
  judge: CaseJudgement | undefined;
}

/** Whether the draft gave no reply, or its reply could not be checked. */
function draftFailed({ draft, ruleFailure }: AnsweredPair): boolean {
  return draft.failure !== undefined || ruleFailure !== undefined;
}

function passesHard(pair: AnsweredPair): boolean {
  return !draftFailed(pair) && pair.draft.reply.gateViolations.length === 0;
}

function passesFacts({ draft }: AnsweredPair): boolean {
  return draft.facts.blockingIssues.length === 0;
}

function notRecommended(source: CaseJudgement["source"], rationale: string): CaseJudgement {
  return { source, recommendedForPublish: false, rationale };
}

async function judgeCase(
  pair: AnsweredPair,
  turn: Turn,
  model: Model,
  { tenant, text, signal }: DraftContext,
): Promise<CaseJudgement> {
  if (!passesHard(pair) || !passesFacts(pair)) {
    return notRecommended("upstream_blocker", text.judgeSkipped);
  }
  if (pair.base.failure !== undefined) {
    return notRecommended("judge_error", text.judgeFailed(pair.base.failure));
  }
  try {
    const base = pair.base.reply.suggestedReply;
    const draft = pair.draft.reply.suggestedReply;
    const judgement = await judgePair(model, { base, draft, tenant, turn, text }, signal);
    return { source: "llm", recommendedForPublish: judgement.winner !== "base", ...judgement };
  } catch (error) {
    return notRecommended("judge_error", text.judgeFailed(causeOf(error, text)));
  }
}

function introducesViolations({ base, draft }: AnsweredPair): boolean {
  return draft.reply.gateViolations.some((found) => !base.reply.gateViolations.includes(found));
}

function introducesFactIssues({ base, draft }: AnsweredPair): boolean {
  const old = new Set(base.facts.blockingIssues.map((issue) => JSON.stringify(issue)));
  return draft.facts.blockingIssues.some((issue) => !old.has(JSON.stringify(issue)));
}

function regressed(outcome: ReplayedCase): boolean {
  if (outcome.role !== "regression") return false;
  const judgedWorse = outcome.judge?.winner === "base";
  return judgedWorse || introducesViolations(outcome) || introducesFactIssues(outcome);
}

function summaryOf(outcomes: ReplayedCase[]): object {
  const count = (test: (outcome: ReplayedCase) => boolean): number => outcomes.filter(test).length;
  const hard = outcomes.every(passesHard);
  const fact = outcomes.every(passesFacts);
  const judged = outcomes.every(({ judge }) => judge?.recommendedForPublish ?? true);
  return {
    totalCases: outcomes.length,
    primaryCases: count(({ role }) => role === "primary"),
    regressionCases: count(({ role }) => role === "regression"),
    draftFailures: count(draftFailed),
    regressionWarnings: count(regressed),
    hardRecommendedForPublish: hard,
    factRecommendedForPublish: fact,
    judgeRecommendedForPublish: judged,
    recommendedForPublish: hard && fact && judged,
  };
}

function resultOf(outcome: ReplayedCase): object {
  const { caseId, role, base, draft, judge } = outcome;
  return {
    caseId,
    role,
    base: base.reply,
    draft: draft.reply,
    comparison: {
      stageChanged: false,
      draftIntroducedGateViolations: introducesViolations(outcome),
    },
    factVerification: { base: base.facts, draft: draft.facts },
    judge: judge && { rubricVersion: RUBRIC_VERSION, ...judge },
  };
}

function failureWarning(outcome: ReplayedCase, text: Text): string[] {
  const { input, base, draft, ruleFailure } = outcome;
  const message = clip(oneLine(input.candidateMessage), 60);
  if (draft.failure !== undefined) return [text.draftFailed(message, draft.failure)];
  if (ruleFailure !== undefined) return [text.ruleCheckFailed(message, ruleFailure)];
  return base.failure === undefined ? [] : [text.baseFailed(message, base.failure)];
}

function changesStage(stage: Stage, { base, draft }: DraftContext): boolean {
  if (!sameJson(base.stageGoals[stage], draft.stageGoals[stage])) return true;
  return stage === "qualify_candidate" &&
    !sameJson(base.qualificationPolicy, draft.qualificationPolicy);
}

function warningsOn(outcomes: ReplayedCase[], context: DraftContext): string[] {
  const warnings = outcomes.flatMap((outcome) => failureWarning(outcome, context.text));
  // Regressions alone are one batch of a larger replay, whose other batches may reach the stage.
  if (outcomes.every(({ role }) => role === "regression")) return warnings;
  const reached = new Set(outcomes.map(({ draft }) => draft.reply.stage));
  const untested = STAGES.filter((stage) => !reached.has(stage) && changesStage(stage, context));
  if (untested.length > 0) warnings.push(context.text.stageNotReached(untested));
  return warnings;
}

/** One message's replies before and after. Throws a 500 when either could not be written. */
export async function previewInput(input: Input, context: DraftContext): Promise<object> {
  const { base, draft } = await answerBoth(turnOf(input), context);
  const failure = draft.failure ?? base.failure;
  if (failure !== undefined) throw new Rejection(500, (t) => t.internal(failure));
  return { diff: changes(context.base, context.draft), base: base.reply, draft: draft.reply };
}

/** Replays every case side by side. The judge runs only if it is `judging` and there is a model. */
export async function evaluateCases(
  cases: Case[],
  judging: boolean,
  context: DraftContext,
): Promise<{ summary: object; cases: object[]; warnings: string[] }> {
  const judgeModel = judging ? context.model : undefined;
  const outcomes = await Promise.all(cases.map(async (each): Promise<ReplayedCase> => {
    const turn = turnOf(each.input);
    const pair = await answerAndCheckRules(turn, context);
    const judge = judgeModel && await judgeCase(pair, turn, judgeModel, context);
    return { ...each, ...pair, judge };
  }));
  return {
    summary: summaryOf(outcomes),
    cases: outcomes.map(resultOf),
    warnings: warningsOn(outcomes, context),
  };
}
