// The changes on the Waiting screen, and a person's decision on one of them.
import { digestOf } from "../../base/digest.ts";
import type { Approval } from "../../gate/approvals.ts";
import type { TunerContext } from "../policy/context.ts";
import { decide, waitingWrites } from "../change/decisions.ts";
import { newestFirst } from "../history/history.ts";
import { type Proposal, proposalIn } from "../change/proposal.ts";

/** A change that has ended stays on the screen for this long after its time is up. */
const LINGER_MS = 12 * 3_600_000;

/** Where a change stands. After `ended` the approval is gone, and the history does not say why. */
export type CardState =
  | "waiting"
  | "granted"
  | "outdated"
  | "saved"
  | "rejected"
  | "expired"
  | "ended";

/** One change on the screen. */
export interface Card {
  approval: Approval;
  proposal: Proposal;
  state: CardState;
}

/** A person's answer, as the form sends it. */
export interface Answer {
  id: string;
  /** The {@link fingerprintOf} the change that was on the screen. */
  fingerprint: string;
  granted: boolean;
  name: string;
  reason: string;
}

/** Stands for everything that a card shows, and for the act that its approval allows. */
export function fingerprintOf(approval: Approval): string {
  return digestOf(approval.id, approval.digest, approval.request, approval.expiresAt);
}

/** Follows the approvals in the Store, and remembers those that leave it while the console runs. */
export class Board {
  readonly #context: TunerContext;
  readonly #cards = new Map<string, Card>();
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(context: TunerContext) {
    this.#context = context;
  }

  /** Every card, oldest first. */
  cards(): Promise<Card[]> {
    return this.#inTurn(async () => {
      await this.#update();
      return [...this.#cards.values()].sort((a, b) => a.approval.createdAt - b.approval.createdAt);
    });
  }

  /** Records an answer, if the change still waits and is exactly the one that was shown. */
  answer(answer: Answer): Promise<{ result: "decided" | "gone" | "already"; warnings: string[] }> {
    return this.#inTurn(async () => {
      const waiting = (await waitingWrites(this.#context)).find(({ approval }) =>
        approval.id === answer.id && fingerprintOf(approval) === answer.fingerprint
      );
      if (!waiting || (answer.granted && waiting.outdated)) return { result: "gone", warnings: [] };
      // A second yes must not take the place of the first approver's name.
      if (answer.granted && waiting.granted) return { result: "already", warnings: [] };

      const decider = { by: answer.name, reason: answer.reason || undefined };
      const { decided, warnings } = await decide(this.#context, waiting, answer.granted, decider);
      if (!decided) return { result: "gone", warnings };
      const state = answer.granted ? "granted" : "rejected";
      this.#cards.set(answer.id, { ...waiting, state });
      return { result: "decided", warnings };
    });
  }

  /** Runs work one at a time, so that two tabs never act on what the other has just changed. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.#lastTurn.then(work);
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  async #update(): Promise<void> {
    const { approvals, now } = this.#context;
    const live = await waitingWrites(this.#context);
    for (const { approval, proposal, granted, outdated } of live) {
      const state = granted ? "granted" : "waiting";
      this.#cards.set(approval.id, { approval, proposal, state: outdated ? "outdated" : state });
    }
    // Someone who opens the console too late should still learn what became of the change.
    for (const approval of await approvals.expired()) {
      const proposal = proposalIn(approval);
      if (!proposal) continue;
      this.#cards.set(approval.id, { approval, proposal, state: "expired" });
    }
    for (const [id, card] of this.#cards) {
      const isSettled = ["saved", "rejected", "expired"].includes(card.state);
      const isLive = live.some(({ approval }) => approval.id === id);
      const hasLingered = now() > card.approval.expiresAt + LINGER_MS;
      if (hasLingered) this.#cards.delete(id);
      else if (!isLive && !isSettled) card.state = await this.#endOf(card);
    }
  }

  /** What became of a change whose approval has left the Store. */
  async #endOf({ approval, proposal, state }: Card): Promise<CardState> {
    const serviceNames = (): string[] => [proposal.recordsUnder ?? proposal.service];
    const entries = newestFirst({ ...this.#context, serviceNames }, proposal.tenantId);
    for await (const { entry, evaluationId } of entries) {
      if (Date.parse(entry.at) < approval.createdAt) break;
      const isOfThisChange = entry.tool === proposal.tool && entry.reason === proposal.reason &&
        entry.basePolicyVersion === proposal.basePolicyVersion;
      if (!isOfThisChange) continue;
      if (entry.code === "approval_rejected") return "rejected";
      if (entry.kind === "write" && evaluationId === proposal.change?.evaluationId) {
        return entry.outcome === "saved" ? "saved" : "ended";
      }
    }
    // One that was granted may have been spent by a process whose history is kept elsewhere.
    const isOver = this.#context.now() >= approval.expiresAt;
    return isOver && (state === "waiting" || state === "outdated") ? "expired" : "ended";
  }
}
