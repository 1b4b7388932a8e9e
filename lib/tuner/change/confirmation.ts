// A person's single confirmation of a write, in the form that roll's chat understands.
import { CountersignError } from "../../base/errors.ts";
import type { Approval } from "../../gate/approvals.ts";
import { clip } from "../../base/text/escape.ts";
import type { Call, TunerContext } from "../policy/context.ts";
import { recordExpired } from "./decisions.ts";
import { type Proposal, proposalIn } from "./proposal.ts";
import { proposalSummary } from "./proposal_text.ts";

/** A write, as far as its approval is concerned. */
export interface Act {
  tool: Proposal["tool"];
  tenantId: string;
  /** Of the service, the whole input and the evaluation that it rests on. */
  digest: string;
  /** Of the change alone, whatever its reason and its evaluation. */
  subject: string;
  /** When the evaluation that it rests on runs out. */
  expiresAt?: number;
}

/** The error for a call that is not allowed. */
export function denied(
  reason: string,
  message: string,
  { tool, tenantId }: { tool: string; tenantId?: string },
): CountersignError {
  const details = { reason, tool, target: tenantId ?? "", summary: message };
  return new CountersignError("refused", "action_denied", message, details);
}

/** The error that carries an approval to the caller. */
export function needsConfirmation(
  context: TunerContext,
  { id, expiresAt, needsGrant }: Approval,
  proposal: Proposal,
  reason: "tool_policy_confirm" | "operator_approval_pending",
): CountersignError {
  const { text } = context;
  const subject = {
    tool: proposal.tool,
    target: proposal.tenantId,
    summary: proposalSummary(proposal, text),
  };
  const approveCommand = needsGrant ? context.approveCommand(id) : undefined;
  const next = approveCommand
    ? `${
      text.confirm.byOperator(context.consoleCommand(), !context.settings.local)
    }\n${approveCommand}`
    : text.confirm.ask;
  return new CountersignError("refused", "needs_confirmation", `${subject.summary}\n${next}`, {
    reason,
    ...subject,
    executionState: "not_executed",
    ...approveCommand && { approveCommand },
    approvalRequest: {
      id,
      expiresAt: new Date(expiresAt).toISOString(),
      ...subject,
      retryInput: { toolActionApproval: { id } },
    },
  });
}

/** Stores an approval for the act. It ends with its evaluation, if that comes first. */
export async function requestApproval(
  context: Call,
  { tool, tenantId, digest, subject, expiresAt = Infinity }: Act,
  about: Pick<Proposal, "basePolicyVersion" | "reason" | "change" | "dropped">,
): Promise<{ approval: Approval; proposal: Proposal }> {
  const { approval: mode, approvalTtlMs } = context.settings.rules;
  const request = {
    tool,
    service: context.service(),
    recordsUnder: context.serviceNames()[0],
    tenantId,
    locale: context.text.locale,
    proposedBy: context.caller,
    ...about,
  };
  const needsGrant = mode === "operator";
  await recordExpired(context);
  const ttlMs = Math.min(approvalTtlMs, expiresAt - context.now());
  const approval = await context.approvals.issue({ digest, subject, needsGrant, request, ttlMs });
  return { approval, proposal: request };
}

/** An approval that has been taken. Hand it back only if the write certainly did not happen. */
export interface Spent {
  approval: Approval;
  proposal: Proposal;
  approvedBy: string | undefined;
  handBack(): Promise<void>;
}

/** Spends an approval on the act, or throws why it cannot be spent. */
export async function spend(
  context: Call,
  act: Act,
  id: string,
): Promise<Spent> {
  const { confirm } = context.text;
  const needsGrant = context.settings.rules.approval === "operator";
  const claim = await context.approvals.claim(id, { digest: act.digest, needsGrant });
  if (claim.state === "rejected") {
    const { by, reason } = claim.decider;
    const sentences = [confirm.rejected];
    if (by || reason) sentences.push(confirm.rejection(by, reason && clip(reason, 500)));
    throw denied("approval_rejected", context.text.sentences(sentences), act);
  }
  const proposal = claim.state === "invalid" ? undefined : proposalIn(claim.approval);
  if (claim.state === "invalid" || !proposal) {
    throw denied("approval_invalid_or_expired", confirm.invalid, act);
  }
  if (claim.state === "waiting") {
    throw needsConfirmation(context, claim.approval, proposal, "operator_approval_pending");
  }
  const { approval, decider, handBack } = claim;
  return { approval, proposal, approvedBy: decider.by, handBack };
}
