// The gate, in the tuner's terms.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import type { Draft } from "../../gate/gate.ts";
import { subjectOf, type TunerContext } from "../policy/context.ts";
import { ACTIONS, evidenceSchema, type ShownEvidence } from "../evaluation/evidence.ts";
import { failedReplayOf } from "../evaluation/questions/kept_replays.ts";
import type { PolicyChange } from "../ras/inputs.ts";
import type { Action } from "../ras/outputs.ts";

/** What the gate keeps of an evaluation. */
export interface PolicyVerdict {
  action: Action;
  /** Whether the hard layer and the fact layer let the draft through. */
  hard: boolean;
  fact: boolean;
  /** The reasons, for the operator. */
  reasons: string[];
  /** Absent in older records. */
  shown?: ShownEvidence;
}

/** roll cuts an error at 16,000 characters. */
const OFFENCES_NAMED = 5;

/** For each state of a shut gate: the reason that callers branch on, and its meaning. */
const SHUT = {
  none: ["missing_evaluate", "this tenant has no evaluation"],
  unfinished: ["missing_evaluate", "the tenant's newest evaluation did not finish"],
  damaged: ["corrupt_record", "the evaluation record cannot be trusted"],
  expired: ["expired", "the evaluation is older than evaluateGateTtlMs"],
  mismatch: ["mismatch", "the newest evaluation was of another patch, version or gate rule"],
  blocked: ["hard_block", "the newest evaluation blocked this patch"],
  contradictory: ["not_recommended", "the record is marked as passed but a layer failed"],
} as const;

/** Why the gate is shut. */
export type Shut = keyof typeof SHUT;

/** A change as the gate knows it. A pass won under laxer rules does not count under these. */
export function draftOf(context: TunerContext, change: PolicyChange): Draft {
  const { gateMode, replaySavedCases, overseeProfile } = context.settings.rules;
  return {
    subject: subjectOf(context, change.tenantId),
    baseVersion: change.basePolicyVersion,
    digest: digestOf(change.patch, gateMode, replaySavedCases, overseeProfile),
  };
}

function shut(context: TunerContext, why: Shut, evidence?: PolicyVerdict): CountersignError {
  const [reason, technicalMessage] = SHUT[why];
  const { text } = context;
  const reasons = why === "blocked" ? evidence?.reasons ?? [] : [];
  const details: JsonObject = { reason, technicalMessage };
  if (evidence) {
    details.publishBlocked = evidence.action === "rollback_to_propose";
    details.hardRecommendedForPublish = evidence.hard;
    details.factRecommendedForPublish = evidence.fact;
    details.orchestrationAction = evidence.action;
  }
  if (why === "blocked") details.offences = evidence?.shown?.offences.slice(0, OFFENCES_NAMED);
  const message = text.sentences([...reasons, text.gate[why]]);
  return new CountersignError("refused", "publish_not_allowed", message, details);
}

/** The evaluation that lets this change be saved now. Throws `publish_not_allowed`. */
export async function requirePass(
  context: TunerContext,
  change: PolicyChange,
): Promise<PolicyVerdict & { id: string; expiresAt: number }> {
  const decision = await context.gate.check(draftOf(context, change));
  if (!("evaluation" in decision)) throw shut(context, decision.state);
  const evidence = z.object({
    action: z.enum(ACTIONS),
    hard: z.boolean(),
    fact: z.boolean(),
    reasons: z.array(z.string()),
    shown: evidenceSchema(),
  }).safeParse(decision.evaluation.evidence).data;
  if (!evidence) throw shut(context, "damaged");
  if (decision.state !== "passed") throw shut(context, decision.state, evidence);
  if (!evidence.hard || !evidence.fact || evidence.action === "rollback_to_propose") {
    throw shut(context, "contradictory", evidence);
  }
  // The replay may have come after the evaluation.
  const replayId = await failedReplayOf(context, change);
  if (replayId) {
    const { reasons, seeReplay } = context.text.evaluation;
    const why = [reasons.replayFailed, seeReplay(replayId)];
    throw shut(context, "blocked", { ...evidence, action: "rollback_to_propose", reasons: why });
  }
  const { id, finishedAt } = decision.evaluation;
  // A pass still counts in the last millisecond of its life.
  return { ...evidence, id, expiresAt: finishedAt + context.settings.rules.evaluateGateTtlMs + 1 };
}
