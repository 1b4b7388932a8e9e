// The writes that wait for a person, and that person's yes or no.
import type { Approval, Decider } from "../../gate/approvals.ts";
import type { TunerContext } from "../policy/context.ts";
import { record } from "../history/history.ts";
import { type Proposal, proposalIn } from "./proposal.ts";

/** What deciding needs. It makes no request, so it needs no service. */
export type ApprovalContext = Pick<TunerContext, "approvals" | "gate" | "records" | "now" | "text">;

/** A write that needs a person's approval, and is neither spent nor over. */
export interface Waiting {
  approval: Approval;
  proposal: Proposal;
  /** A grant can be withdrawn until it is spent. */
  granted: boolean;
  /** A later evaluation has replaced the one that it rests on, so it can never be saved. */
  outdated: boolean;
}

async function isOutdated({ gate }: ApprovalContext, { change }: Proposal): Promise<boolean> {
  if (!change) return false;
  const current = await gate.stateOf(change.subject);
  if ("evaluation" in current) return current.evaluation.id !== change.evaluationId;
  // A gate that is kept elsewhere has no record here, and cannot say.
  return current.state !== "none";
}

/** Every write that waits, oldest first. */
export async function waitingWrites(context: ApprovalContext): Promise<Waiting[]> {
  const waiting: Waiting[] = [];
  for (const { granted, ...approval } of await context.approvals.live()) {
    const proposal = proposalIn(approval);
    if (!proposal) continue;
    waiting.push({ approval, proposal, granted, outdated: await isOutdated(context, proposal) });
  }
  return waiting;
}

/**
 * Records a person's decision. `decided` is false when the write no longer waits for one.
 * A rejection goes into the history at once, because the caller may never come back.
 */
export async function decide(
  context: ApprovalContext,
  { approval, proposal }: Pick<Waiting, "approval" | "proposal">,
  granted: boolean,
  decider: Decider,
): Promise<{ decided: boolean; warnings: string[] }> {
  const decided = await context.approvals.decide(approval, granted, decider);
  if (!decided || granted) return { decided, warnings: [] };
  const { tool, tenantId, reason, proposedBy, basePolicyVersion = "", change } = proposal;
  const place = { ...context, serviceNames: () => [proposal.recordsUnder ?? proposal.service] };
  const warnings = await record(place, tenantId, {
    kind: "refusal",
    tool,
    basePolicyVersion,
    reason,
    code: "approval_rejected",
    diff: change?.diff,
    verdict: change?.verdict,
    proposedBy,
    rejectedBy: decider.by,
    rejectionReason: decider.reason,
  }, { evidence: change?.evidence });
  return { decided, warnings };
}
