// Replays candidates' messages under the base policy and the draft, and gives the verdicts.
import { clip, oneLine } from "../../base/text/escape.ts";
import { checkNewWords } from "./checks/policy_words.ts";
import { type Judgement, judgePair } from "./judge.ts";
import type { Model } from "./model.ts";
import { changes } from "./policy.ts";
import { causeOf, Rejection } from "./rejection.ts";
import { type Case, type Input, RUBRIC_VERSION } from "./requests.ts";
import { answerBoth, type AnsweredPair, type DraftContext } from "./sides.ts";
import { withStagesRead } from "./stage_reader.ts";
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
function draftFailed({ draft, checkFailure }: AnsweredPair): boolean {
  return draft.failure !== undefined || checkFailure !== undefined;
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
  { turn, purpose }: { turn: Turn; purpose: string | undefined },
  model: Model,
  context: DraftContext,
): Promise<CaseJudgement> {
  const { text } = context;
  if (!passesHard(pair) || !passesFacts(pair)) {
    return notRecommended("upstream_blocker", text.judgeSkipped);
  }
  if (pair.base.failure !== undefined) {
    return notRecommended("judge_error", text.judgeFailed(pair.base.failure));
  }
  try {
    const base = pair.base.reply.suggestedReply;
    const draft = pair.draft.reply.suggestedReply;
    const judgement = await judgePair(model, { base, draft, turn, purpose }, context);
    return { source: "llm", recommendedForPublish: judgement.winner !== "base", ...judgement };
  } catch (error) {
    return notRecommended("judge_error", text.judgeFailed(causeOf(error, text)));
  }
}

/** What the judge calls untrue blocks, just as if the fact check had found it. */
function withJudgesFinding(
  pair: AnsweredPair,
  untrue: string | undefined,
  text: Text,
): AnsweredPair {
  if (!untrue) return pair;
  const expected = text.nothingOnRecord;
  const issue = {
    code: "unsupported_other",
    claim: untrue,
    status: "unsupported",
    expected,
  } as const;
  const facts = { ...pair.draft.facts, blockingIssues: [issue] };
  return { ...pair, draft: { ...pair.draft, facts } };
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

function summaryOf(outcomes: ReplayedCase[], patchIsTrue: boolean): object {
  const count = (test: (outcome: ReplayedCase) => boolean): number => outcomes.filter(test).length;
  const hard = outcomes.every(passesHard);
  const fact = patchIsTrue && outcomes.every(passesFacts);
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
  const { input, base, draft, checkFailure } = outcome;
  const message = clip(oneLine(input.candidateMessage), 60);
  if (draft.failure !== undefined) return [text.draftFailed(message, draft.failure)];
  if (checkFailure !== undefined) return [text.checkFailed(message, checkFailure)];
  return base.failure === undefined ? [] : [text.baseFailed(message, base.failure)];
}

/** One message's replies before and after. Throws a 500 when either could not be written. */
export async function previewInput(input: Input, context: DraftContext): Promise<object> {
  const { turns, warnings } = await withStagesRead([turnOf(input)], context);
  const { base, draft } = await answerBoth(turns[0]!, context, { byModel: false });
  const failure = draft.failure ?? base.failure;
  if (failure !== undefined) throw new Rejection(500, (t) => t.internal(failure));
  const diff = changes(context.base, context.draft);
  return { diff, base: base.reply, draft: draft.reply, warnings };
}

/** How an evaluation is judged. The judge runs only if there is a model. */
interface Judging {
  judged: boolean;
  /** What the change is for. The primary cases are to show it. */
  purpose: string | undefined;
}

async function replayCases(
  cases: Case[],
  { judged, purpose }: Judging,
  context: DraftContext,
): Promise<{ outcomes: ReplayedCase[]; warnings: string[] }> {
  const { text } = context;
  const judgeModel = judged ? context.model : undefined;
  const read = await withStagesRead(cases.map(({ input }) => turnOf(input)), context);
  const outcomes = await Promise.all(cases.map(async (each, at): Promise<ReplayedCase> => {
    const turn = read.turns[at]!;
    const pair = await answerBoth(turn, context, { byModel: true });
    const asked = { turn, purpose: each.role === "primary" ? purpose : undefined };
    const judge = judgeModel && await judgeCase(pair, asked, judgeModel, context);
    return { ...each, ...withJudgesFinding(pair, judge?.untrue, text), judge };
  }));
  const failures = outcomes.flatMap((outcome) => failureWarning(outcome, text));
  return { outcomes, warnings: [...failures, ...read.warnings] };
}

/** Replays every case side by side, and checks the patch's own words. */
export async function evaluateCases(
  cases: Case[],
  judging: Judging,
  context: DraftContext,
): Promise<{ summary: object; cases: object[]; patchFacts?: object; warnings: string[] }> {
  // Regressions alone are one batch of a larger replay, and the words are checked once.
  const isBatch = cases.every(({ role }) => role === "regression");
  const [{ outcomes, warnings }, words] = await Promise.all([
    replayCases(cases, judging, context),
    isBatch ? undefined : checkNewWords(context),
  ]);
  if (words?.failure) warnings.push(context.text.patchUnchecked(words.failure));
  return {
    summary: summaryOf(outcomes, !words?.issues.length && !words?.failure),
    cases: outcomes.map(resultOf),
    patchFacts: words && { blockingIssues: words.issues, checked: !words.failure },
    warnings,
  };
}
