// A person's answer to a card on the Waiting screen.
import { digestOf } from "../../base/digest.ts";
import type { Approval } from "../../gate/approvals.ts";
import { decide, isOpen, proposedChanges } from "../change/decisions.ts";
import type { Proposal } from "../change/proposal.ts";
import type { TunerContext } from "../policy/context.ts";
import { type RecordedChange, risksOfRecord } from "../policy/risks.ts";

/** An answer, as the form sends it. */
export interface Answer {
  id: string;
  /** The {@link fingerprintOf} the change that was on the screen. */
  fingerprint: string;
  granted: boolean;
  /** Whether the box beside the change's risks was ticked. */
  sawRisks: boolean;
  name: string;
  reason: string;
}

/** Why an answer was not recorded. */
export const NOT_RECORDED = ["gone", "already", "risksUnseen"] as const;

/** Stands for everything that a card shows, and for the act that its approval allows. */
export function fingerprintOf(approval: Approval): string {
  return digestOf(approval.id, approval.digest, approval.request, approval.expiresAt);
}

/** A proposal, as far as its risks go. */
export function changeIn({ tool, change }: Proposal): RecordedChange {
  return { tool, risks: change?.risks };
}

/** Records an answer, if the change still waits and is exactly the one that was shown. */
export async function recordAnswer(
  context: TunerContext,
  answer: Answer,
): Promise<{ refused?: typeof NOT_RECORDED[number]; warnings?: string[] }> {
  const { granted, name } = answer;
  const card = (await proposedChanges(context)).find(({ approval }) =>
    approval.id === answer.id && fingerprintOf(approval) === answer.fingerprint
  );
  // A double click sends one answer twice.
  if (card?.decision?.granted === granted && card.decision.by === name) return {};
  if (!card || (granted && !isOpen(card))) return { refused: "gone" };
  // A second yes must not take the place of the first approver's name.
  if (granted && card.state !== "waiting") return { refused: "already" };
  const isRisky = risksOfRecord(changeIn(card.proposal)).length > 0;
  if (granted && isRisky && !answer.sawRisks) return { refused: "risksUnseen" };

  const decider = { by: name, reason: answer.reason || undefined };
  const { decided, warnings } = await decide(context, card, granted, decider);
  return decided ? { warnings } : { refused: "gone" };
}
