// Holds replies to the tenant's facts, and to their policy's hard rules and output guards.
import { clip, oneLine } from "../../../base/text/escape.ts";
import type { Text } from "../../locales/authority_words.ts";
import type { Claim } from "../facts/claim.ts";
import { claimsIn, type FactReport, factReport } from "../facts/fact_check.ts";
import { overlap } from "../facts/quotes.ts";
import type { Model } from "../model.ts";
import type { Policy } from "../policy.ts";
import { causeOf } from "../rejection.ts";
import { breachViolation, gateViolations } from "../rules/hard_gate.ts";
import { plainBreaches } from "../rules/plain_rules.ts";
import { factSheet } from "../tenants/fact_sheet.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { chatRecord, subjectOf, type Turn } from "../turn.ts";
import { checkByModel, type ModelFindings } from "./model_check.ts";

const MAX_SHOWN_LENGTH = 300;

/** What a check works with. With no model, the rules decide alone. */
export interface CheckContext {
  tenant: Tenant;
  model: Model | undefined;
  text: Text;
  signal: AbortSignal;
  now: Date;
}

/** A reply, and the policy that binds it. With no policy, only its facts are checked. */
export interface BoundReply {
  reply: string;
  policy?: Policy;
}

/** What is wrong with one reply. */
export interface ReplyCheck {
  facts: FactReport;
  /** Broken hard rules and output guards, each as `code: detail`. */
  gateViolations: string[];
  /** Whether a model read it. */
  byModel: boolean;
  /** Why the model could not. What the rules found is reported all the same, and is no pass. */
  failure?: string;
}

/** The words that the rules doubt, for the model. */
export function doubtsAmong(claims: readonly Claim[]): string[] {
  const doubted = claims.filter(({ status }) => status !== "supported");
  return [...new Set(doubted.map(({ quote }) => quote))];
}

/** The model's statements, and each doubt of the rules that it neither cleared nor blocked itself. */
export function withFindings(
  claims: readonly Claim[],
  { statements, cleared }: ModelFindings,
  { redact }: Model,
): Claim[] {
  const shown = (words: string): string => clip(oneLine(redact(words)), MAX_SHOWN_LENGTH);
  const blocked = statements.filter(({ status }) => status !== "supported");
  const standing = claims.filter(({ status, quote }) =>
    status !== "supported" && !cleared.includes(quote) &&
    !blocked.some((statement) => overlap(statement.quote, quote))
  );
  const found = statements.map(({ kind, quote, status, facts }) => (
    { kind, status, quote: shown(quote), expected: () => facts.map(shown) }
  ));
  return [...found, ...standing];
}

function rulesOf(policy: Policy | undefined): string[] {
  return policy?.hardConstraints.rules.map(({ rule }) => rule) ?? [];
}

/** Checks one or two replies to the same turn. With a model, that is one request. */
export async function checkReplies(
  replies: readonly BoundReply[],
  turn: Turn,
  { tenant, model, text, signal, now }: CheckContext,
): Promise<ReplyCheck[]> {
  const claims = replies.map(({ reply }) => claimsIn(reply, tenant, subjectOf(turn)));
  let findings: ModelFindings[] = [];
  let failure: string | undefined;
  if (model) {
    const checkables = replies.map(({ reply, policy }, at) => (
      { reply, rules: rulesOf(policy), doubts: doubtsAmong(claims[at]!) }
    ));
    const facts = factSheet(tenant, [subjectOf(turn), ...replies.map(({ reply }) => reply)]);
    const background = chatRecord(turn, now);
    try {
      findings = await checkByModel(model, checkables, { facts, background }, signal);
    } catch (error) {
      failure = causeOf(error, text);
    }
  }
  return replies.map(({ reply, policy }, at) => {
    const [own, found] = [claims[at]!, findings[at]];
    const answers = found?.statements.filter(({ asked }) => asked) ?? [];
    const unasked = own.filter(({ quote }) => !answers.some((each) => overlap(each.quote, quote)));
    const guards = policy ? gateViolations(reply, unasked, { policy, tenant, turn, text }) : [];
    const breaches = found?.breaches ?? plainBreaches(reply, rulesOf(policy));
    return {
      facts: factReport(model && found ? withFindings(own, found, model) : own, text),
      gateViolations: [...guards, ...breaches.map(breachViolation).map(model?.redact ?? String)],
      byModel: found !== undefined,
      failure,
    };
  });
}
