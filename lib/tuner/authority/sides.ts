// Gets one message answered under the base policy and the draft, and checks both replies.
import { claimsIn, type FactReport, factReport } from "./facts/fact_check.ts";
import type { Model } from "./model.ts";
import type { Policy } from "./policy.ts";
import { composeReply } from "./rehearsal/compose.ts";
import { Rejection } from "./rejection.ts";
import { breachViolation, gateViolations } from "./rules/hard_gate.ts";
import { plainBreaches } from "./rules/plain_rules.ts";
import { checkRules } from "./rules/rule_check.ts";
import type { Stage } from "./stages.ts";
import { factSheet } from "./tenants/fact_sheet.ts";
import type { Tenant } from "./tenants/tenant.ts";
import type { Text } from "../locales/authority_words.ts";
import type { Turn } from "./turn.ts";
import { writeReply } from "./writer.ts";

/** One draft under test. With no model it is a rehearsal. */
export interface DraftContext {
  tenant: Tenant;
  base: Policy;
  draft: Policy;
  model: Model | undefined;
  text: Text;
  signal: AbortSignal;
}

/** A reply as the API reports it. */
interface Reply {
  suggestedReply: string;
  stage: Stage;
  gateViolations: string[];
  /** Whether a model held it to the text of every hard rule. */
  rulesChecked: boolean;
}

/** One policy's reply, and what the checks make of it. */
export interface AnsweredSide {
  reply: Reply;
  facts: FactReport;
  /** Why there is no reply. */
  failure?: string;
}

/** Both policies' replies to one message. */
export interface AnsweredPair {
  base: AnsweredSide;
  draft: AnsweredSide;
  /** Why the model could not hold the replies to the hard rules. */
  ruleFailure?: string;
}

/** A rejection's cause in the operator's words. Any other error is thrown on. */
export function causeOf(error: unknown, text: Text): string {
  if (error instanceof Rejection) return error.wording(text);
  throw error;
}

function rulesOf(policy: Policy): string[] {
  return policy.hardConstraints.rules.map(({ rule }) => rule);
}

async function answer(policy: Policy, turn: Turn, context: DraftContext): Promise<AnsweredSide> {
  const { tenant, model, text, signal } = context;
  let suggestedReply = "";
  let failure: string | undefined;
  try {
    const setting = { policy, tenant, turn };
    suggestedReply = model ? await writeReply(model, setting, signal) : composeReply(setting);
  } catch (error) {
    failure = causeOf(error, text);
  }
  const claims = claimsIn(suggestedReply, tenant, turn.message);
  const breaches = model ? [] : plainBreaches(suggestedReply, rulesOf(policy));
  const violations = [
    ...gateViolations(suggestedReply, claims, { policy, turn, text }),
    ...breaches.map(breachViolation),
  ];
  return {
    reply: { suggestedReply, stage: turn.stage, gateViolations: violations, rulesChecked: false },
    facts: factReport(claims, text),
    failure,
  };
}

/** Both replies, with every check that needs no further request to the model. */
export async function answerBoth(turn: Turn, context: DraftContext): Promise<AnsweredPair> {
  const [base, draft] = await Promise.all([
    answer(context.base, turn, context),
    answer(context.draft, turn, context),
  ]);
  return { base, draft };
}

/** Both replies, each also held to the text of its own policy's hard rules if there is a model. */
export async function answerAndCheckRules(
  turn: Turn,
  context: DraftContext,
): Promise<AnsweredPair> {
  const { tenant, model, text, signal } = context;
  const pair = await answerBoth(turn, context);
  if (!model || pair.draft.failure !== undefined) return pair;

  const answered = (["base", "draft"] as const).filter((side) => pair[side].failure === undefined);
  const ruled = answered.map((side) => ({
    reply: pair[side].reply.suggestedReply,
    rules: rulesOf(context[side]),
  }));
  const facts = factSheet(tenant, [turn.message, ...ruled.map(({ reply }) => reply)]);
  try {
    const breaches = await checkRules(model, ruled, { facts, turn }, signal);
    for (const [index, side] of answered.entries()) {
      const { reply } = pair[side];
      reply.gateViolations.push(...breaches[index]!.map(breachViolation).map(model.redact));
      reply.rulesChecked = true;
    }
    return pair;
  } catch (error) {
    return { ...pair, ruleFailure: causeOf(error, text) };
  }
}
