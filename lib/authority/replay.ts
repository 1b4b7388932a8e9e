// Replays candidates' messages under the base policy and the draft, and gives the verdicts.
import { clip, oneLine } from "../text/escape.ts";
import { sameJson } from "../core/json.ts";
import { claimsIn, factReport, type Facts } from "./facts/fact_check.ts";
import { gateViolations } from "./hard_gate.ts";
import { type Judgement, judgePair } from "./judge.ts";
import type { Model } from "./model.ts";
import { changes, type Policy, type Stage, STAGES } from "./policy.ts";
import { composeReply } from "./rehearsal/compose.ts";
import { Rejection } from "./rejection.ts";
import { type Case, type Input, RUBRIC_VERSION } from "./requests.ts";
import type { Tenant } from "./tenant.ts";
import type { Text } from "./text.ts";
import { type Turn, turnOf } from "./turn.ts";
import { writeReply } from "./writer.ts";

/** One draft under test. With no model it is a rehearsal. */
export interface Replay {
  tenant: Tenant;
  base: Policy;
  draft: Policy;
  model: Model | undefined;
  text: Text;
  signal: AbortSignal;
}

/** A reply and what the rules make of it. With a `failure` there is no reply. */
interface Side {
  reply: { suggestedReply: string; stage: Stage; gateViolations: string[] };
  facts: Facts;
  failure?: string;
}

interface CaseJudgement extends Partial<Judgement> {
  source: "llm" | "upstream_blocker" | "judge_error";
  recommendedForPublish: boolean;
}

interface ReplayedCase extends Case {
  base: Side;
  draft: Side;
  judge: CaseJudgement | undefined;
}

function causeOf(error: unknown, text: Text): string {
  if (error instanceof Rejection) return error.wording(text);
  throw error;
}

async function answer(policy: Policy, turn: Turn, replay: Replay): Promise<Side> {
  const { tenant, model, text, signal } = replay;
  let [suggestedReply, failure]: [string, string?] = [""];
  try {
    const setting = { policy, tenant, turn };
    suggestedReply = model ? await writeReply(model, setting, signal) : composeReply(setting);
  } catch (error) {
    failure = causeOf(error, text);
  }
  const claims = claimsIn(suggestedReply, tenant);
  const violations = gateViolations(suggestedReply, claims, { policy, turn, text });
  const reply = { suggestedReply, stage: turn.stage, gateViolations: violations };
  return { reply, facts: factReport(claims, text), failure };
}

function answerBoth(turn: Turn, replay: Replay): Promise<[Side, Side]> {
  return Promise.all([answer(replay.base, turn, replay), answer(replay.draft, turn, replay)]);
}

function passesHard({ reply, failure }: Side): boolean {
  return failure === undefined && reply.gateViolations.length === 0;
}

function passesFacts({ facts }: Side): boolean {
  return facts.blockingIssues.length === 0;
}

async function verdictOn(
  base: Side,
  draft: Side,
  turn: Turn,
  model: Model,
  replay: Replay,
): Promise<CaseJudgement> {
  const { tenant, text, signal } = replay;
  const broken = (cause: string): CaseJudgement => (
    { source: "judge_error", recommendedForPublish: false, rationale: text.judgeFailed(cause) }
  );
  if (!passesHard(draft) || !passesFacts(draft)) {
    return {
      source: "upstream_blocker",
      recommendedForPublish: false,
      rationale: text.judgeSkipped,
    };
  }
  if (base.failure !== undefined) return broken(base.failure);
  try {
    const replies = { base: base.reply.suggestedReply, draft: draft.reply.suggestedReply };
    const judgement = await judgePair(model, { ...replies, tenant, turn, text }, signal);
    return { source: "llm", recommendedForPublish: judgement.winner !== "base", ...judgement };
  } catch (error) {
    return broken(causeOf(error, text));
  }
}

function introducesViolations({ base, draft }: ReplayedCase): boolean {
  return draft.reply.gateViolations.some((found) => !base.reply.gateViolations.includes(found));
}

function regressed(outcome: ReplayedCase): boolean {
  const { role, base, draft, judge } = outcome;
  const newIssue = draft.facts.blockingIssues.some((issue) =>
    !base.facts.blockingIssues.some((old) => sameJson(old, issue))
  );
  return role === "regression" &&
    (introducesViolations(outcome) || newIssue || judge?.winner === "base");
}

function summaryOf(outcomes: ReplayedCase[]): object {
  const count = (test: (outcome: ReplayedCase) => boolean): number => outcomes.filter(test).length;
  const hard = outcomes.every(({ draft }) => passesHard(draft));
  const fact = outcomes.every(({ draft }) => passesFacts(draft));
  const judged = outcomes.every(({ judge }) => judge?.recommendedForPublish ?? true);
  return {
    totalCases: outcomes.length,
    primaryCases: count(({ role }) => role === "primary"),
    regressionCases: count(({ role }) => role === "regression"),
    draftFailures: count(({ draft }) => draft.failure !== undefined),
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

function warningsOn(outcomes: ReplayedCase[], { base, draft, text }: Replay): string[] {
  const rescreened = !sameJson(base.qualificationPolicy, draft.qualificationPolicy);
  const untested = STAGES.filter((stage) =>
    (!sameJson(base.stageGoals[stage], draft.stageGoals[stage]) ||
      (rescreened && stage === "qualify_candidate")) &&
    !outcomes.some((outcome) => outcome.draft.reply.stage === stage)
  );
  const failures = outcomes.flatMap(({ input, base, draft }) => {
    const message = clip(oneLine(input.candidateMessage), 60);
    if (draft.failure !== undefined) return [text.draftFailed(message, draft.failure)];
    return base.failure === undefined ? [] : [text.baseFailed(message, base.failure)];
  });
  return [...failures, ...untested.length > 0 ? [text.stageNotReached(untested)] : []];
}

/** One message's replies before and after. Throws a 500 when either could not be written. */
export async function previewInput(input: Input, replay: Replay): Promise<object> {
  const [base, draft] = await answerBoth(turnOf(input), replay);
  const failure = draft.failure ?? base.failure;
  if (failure !== undefined) throw new Rejection(500, (t) => t.internal(failure));
  return { diff: changes(replay.base, replay.draft), base: base.reply, draft: draft.reply };
}

/** Replays every case side by side. The judge runs only if it is `judging` and there is a model. */
export async function evaluateCases(
  cases: Case[],
  judging: boolean,
  replay: Replay,
): Promise<{ summary: object; cases: object[]; warnings: string[] }> {
  const outcomes = await Promise.all(cases.map(async (each): Promise<ReplayedCase> => {
    const turn = turnOf(each.input);
    const [base, draft] = await answerBoth(turn, replay);
    const model = judging ? replay.model : undefined;
    return {
      ...each,
      base,
      draft,
      judge: model && await verdictOn(base, draft, turn, model, replay),
    };
  }));
  return {
    summary: summaryOf(outcomes),
    cases: outcomes.map(resultOf),
    warnings: warningsOn(outcomes, replay),
  };
}
