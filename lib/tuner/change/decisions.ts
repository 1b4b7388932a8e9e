// The changes that a person is asked about: where each stands, and that person's yes or no.
import type { Approval, ApprovalStatus, Decider } from "../../gate/approvals.ts";
import { record } from "../history/history.ts";
import { timeInWords } from "../locales/settings_in_words.ts";
import type { TunerContext } from "../policy/context.ts";
import type { HistoryEntry } from "../ras/outputs.ts";
import { type Proposal, proposalIn } from "./proposal.ts";

/** A save that has not reported back after this long was killed, and may or may not have happened. */
const SAVING_MS = 120_000;

/** What deciding needs. It makes no request, so it needs no service. */
export type ApprovalContext = Pick<TunerContext, "approvals" | "gate" | "records" | "now" | "text">;

/**
 * Where a change stands. After `retry` the service refused to save it, and the approval still
 * holds. `outdated` means that a later evaluation has replaced the one that it rests on.
 */
export type ChangeState =
  | "waiting"
  | "granted"
  | "retry"
  | "saving"
  | "saved"
  | "failed"
  | "unknown"
  | "rejected"
  | "expired"
  | "outdated";

/** A change that needs or needed a person's approval. */
export interface ProposedChange extends ApprovalStatus {
  proposal: Proposal;
  state: ChangeState;
}

/** Whether a change can still be saved, and so still be rejected. */
export function isOpen({ state }: ProposedChange): boolean {
  return state === "waiting" || state === "granted" || state === "retry";
}

async function isOutdated({ gate }: ApprovalContext, { change }: Proposal): Promise<boolean> {
  if (!change) return false;
  const current = await gate.stateOf(change.subject);
  if ("evaluation" in current) return current.evaluation.id !== change.evaluationId;
  // A gate that is kept elsewhere has no record here, and cannot say.
  return current.state !== "none";
}

async function stateOf(
  context: ApprovalContext,
  { approval, isLive, decision, outcome }: ApprovalStatus,
  proposal: Proposal,
): Promise<ChangeState> {
  const now = context.now();
  if (outcome?.result === "done") return "saved";
  if (outcome?.result === "unknown") return "unknown";
  if (outcome?.result === "started" && !isLive) {
    return now - outcome.at < SAVING_MS ? "saving" : "unknown";
  }
  if (decision?.granted === false) return "rejected";
  if (now >= approval.expiresAt) return outcome ? "failed" : "expired";
  if (await isOutdated(context, proposal)) return "outdated";
  if (outcome) return isLive ? "retry" : "failed";
  if (decision) return isLive ? "granted" : "saving";
  return isLive ? "waiting" : "unknown";
}

/** Every change that waits or has lately ended, oldest first. All of it is read from the Store. */
export async function proposedChanges(context: ApprovalContext): Promise<ProposedChange[]> {
  const changes: ProposedChange[] = [];
  for (const status of await context.approvals.statuses()) {
    const proposal = status.approval.needsGrant && proposalIn(status.approval);
    if (!proposal) continue;
    changes.push({ ...status, proposal, state: await stateOf(context, status, proposal) });
  }
  return changes;
}

function recordUnsaved(
  context: ApprovalContext,
  proposal: Proposal,
  why: Partial<HistoryEntry>,
): Promise<string[]> {
  const { tool, tenantId, reason, proposedBy, basePolicyVersion = "", change } = proposal;
  const { patch, diff, risks, verdict, evidence, evaluationId } = change ?? {};
  const place = { ...context, serviceNames: () => [proposal.recordsUnder ?? proposal.service] };
  const entry = { tool, basePolicyVersion, reason, patch, diff, risks, verdict, proposedBy };
  return record(place, tenantId, { kind: "refusal", ...entry, ...why }, { evidence, evaluationId });
}

/** Puts each change that has run out of time into the history, once. */
export async function recordExpired(context: ApprovalContext): Promise<void> {
  for (const approval of await context.approvals.takeExpired()) {
    const proposal = proposalIn(approval);
    const message = context.text.history.expiredAt(timeInWords(approval.expiresAt));
    if (proposal) await recordUnsaved(context, proposal, { code: "approval_expired", message });
  }
}

/**
 * Records a person's decision. `decided` is false when the write no longer waits for one.
 * A rejection goes into the history at once, because the caller may never come back.
 */
export async function decide(
  context: ApprovalContext,
  { approval, proposal }: { approval: Approval; proposal: Proposal },
  granted: boolean,
  decider: Decider,
): Promise<{ decided: boolean; warnings: string[] }> {
  const decided = await context.approvals.decide(approval, granted, decider);
  if (!decided || granted) return { decided, warnings: [] };
  const why = {
    code: "approval_rejected",
    rejectedBy: decider.by,
    rejectionReason: decider.reason,
  };
  return { decided, warnings: await recordUnsaved(context, proposal, why) };
}
