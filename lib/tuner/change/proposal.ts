// What a person is asked to confirm. It is kept with the approval, so that it can be shown again.
import type { JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import type { Approval } from "../../gate/approvals.ts";
import { diffSchema, evidenceSchema, type ShownEvidence } from "../evaluation/evidence.ts";
import type { DiffRow } from "../ras/inputs.ts";
import type { Action } from "../ras/outputs.ts";
import { type Risk, risksSchema } from "../policy/risks.ts";

/** A write that waits for confirmation. */
export interface Proposal {
  tool: "update_policy" | "reset_policy";
  service: string;
  tenantId: string;
  reason: string;
  locale: "zh" | "en";
  /** These three are absent in older records. */
  basePolicyVersion?: string;
  proposedBy?: string;
  /** The service's name in the history, where a rejection is noted. */
  recordsUnder?: string;
  /** For a reset: the policy that it drops, if that could be read. */
  dropped?: JsonObject;
  /** For an update. */
  change?: {
    /** The gate's subject, and the evaluation of it that the verdict is from. */
    subject: string;
    evaluationId: string;
    /** Absent in older records. */
    patch?: JsonObject;
    /** As the service reports it. */
    diff: DiffRow[];
    risks: Risk[];
    verdict: Action;
    reasons: string[];
    evidence?: ShownEvidence;
    undoPatch: JsonObject;
    undoLeaves: string[];
  };
}

/** The proposal in an approval, unless the record is damaged. */
export function proposalIn({ request }: Approval): Proposal | undefined {
  return z.object({
    tool: z.enum(["update_policy", "reset_policy"]),
    service: z.string(),
    tenantId: z.string(),
    reason: z.string(),
    locale: z.enum(["zh", "en"]),
    basePolicyVersion: z.string().optional(),
    proposedBy: z.string().optional(),
    recordsUnder: z.string().optional(),
    dropped: z.record(z.string(), z.unknown()).optional(),
    change: z.object({
      subject: z.string(),
      evaluationId: z.string(),
      patch: z.record(z.string(), z.unknown()).optional(),
      diff: diffSchema(),
      risks: risksSchema(),
      verdict: z.enum(["ready_to_publish", "decide_with_warnings"]),
      reasons: z.array(z.string()),
      evidence: evidenceSchema(),
      undoPatch: z.record(z.string(), z.unknown()),
      undoLeaves: z.array(z.string()),
    }).optional(),
  }).refine(({ tool, change }) => (tool === "update_policy") === (change !== undefined))
    .safeParse(request).data;
}
