// The gate, in a Role's terms.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import * as z from "../../base/zod.ts";
import { Approvals } from "../../gate/approvals.ts";
import { Gate } from "../../gate/gate.ts";
import { createWhole, writeWhole } from "../../platform/whole_file.ts";
import type { Store } from "../../store/store.ts";
import { within } from "../../store/views.ts";
import { cannotWrite } from "../config/add.ts";
import type { Comparison } from "./decision.ts";
import { casesDigest, gateDraftOf, type Proposal } from "./proposal.ts";

/** How long a pass lasts. */
export const PASS_MINUTES = 15;
const TTL_MS = PASS_MINUTES * 60_000;

/** What came of an evaluation. */
export interface RoleEvaluation extends Comparison {
  role: string;
  /** For each side on each case. */
  trials: number;
  models: { in_force: string | null; draft: string };
}

/** An evaluation that lets a draft be published. */
export interface DraftPass {
  /** The evaluation's. */
  id: string;
  /** What publishing spends. */
  approval: string;
  outcome: RoleEvaluation;
}

const evidenceRecord = z.object({
  format: z.literal(1),
  /** Two digests, which tell a person what has changed since. */
  draft: z.string(),
  cases: z.string(),
  approval: z.string().nullable(),
  outcome: z.looseObject({
    action: z.enum(["ready_to_publish", "decide_with_warnings", "rollback_to_propose"]),
    complete: z.boolean(),
    reasons: z.array(z.string()),
  }),
});

const SHUT = {
  none: "this Role has no evaluation",
  unfinished: "this Role's newest evaluation did not finish",
  damaged: "the record of this Role's evaluation cannot be trusted",
  expired: `the evaluation is more than ${PASS_MINUTES} minutes old`,
  blocked: "the evaluation refused this draft",
  draft_changed: "the newest evaluation was of another draft, or this one was edited since",
  role_changed: "the Role in force has changed since the evaluation",
  cases_changed: "the Role's cases have changed since the evaluation",
  superseded: "another evaluation has taken the place of the one that was shown",
  spent: "this evaluation has been used to publish once already",
  in_force: "this draft is the Role in force already",
};

function shut(reason: keyof typeof SHUT, causes: readonly string[] = []): CountersignError {
  const why = causes.length > 0 ? ` (${causes.join("; ")})` : "";
  const next = reason === "in_force"
    ? ""
    : `. ${reason === "blocked" ? "Fix that, then run" : "Run"} "overseer evaluate" on the draft`;
  const message = `not published: ${SHUT[reason]}${why}${next}`;
  return new CountersignError("refused", "publish_not_allowed", message, { reason });
}

/** Lets a Role's file change only to the draft that its newest evaluation passed, and only once. */
export class RoleGate {
  readonly #gate: Gate;
  readonly #approvals: Approvals;

  constructor(store: Store, { now }: { now: () => number }) {
    this.#gate = new Gate(within(store, "gates"), { ttlMs: TTL_MS, now });
    this.#approvals = new Approvals(within(store, "approvals"), { now });
  }

  /** Revokes any pass of this Role, and returns the function that records the new outcome. */
  async begin(proposal: Proposal): Promise<(outcome: RoleEvaluation) => Promise<void>> {
    const draft = gateDraftOf(proposal);
    const finish = await this.#gate.begin(draft);
    return async (outcome) => {
      const passed = outcome.complete && outcome.action !== "rollback_to_propose";
      const act = { digest: digestOf(draft), needsGrant: false, request: {}, ttlMs: TTL_MS };
      const evidence = {
        format: 1,
        draft: digestOf(proposal.draft.text),
        cases: casesDigest(proposal.cases),
        approval: passed ? (await this.#approvals.issue(act)).id : null,
        outcome,
      };
      if (await finish({ passed, evidence }) || !passed) return;
      const message = `a later evaluation of "${proposal.id}" began, so this one does not count`;
      throw new CountersignError("failed", "evaluation_superseded", message);
    };
  }

  /** The pass that lets this proposal through now. Throws `publish_not_allowed`. */
  async requirePass(proposal: Proposal): Promise<DraftPass> {
    if (proposal.draft.text === proposal.inForce?.text) throw shut("in_force");
    const decision = await this.#gate.check(gateDraftOf(proposal));
    if (!("evaluation" in decision)) throw shut(decision.state);
    const { id } = decision.evaluation;
    const evidence = evidenceRecord.safeParse(decision.evaluation.evidence).data;
    if (!evidence) throw shut("damaged");
    const { approval, outcome } = evidence;
    if (decision.state === "mismatch") {
      if (evidence.draft !== digestOf(proposal.draft.text)) throw shut("draft_changed");
      throw shut(evidence.cases === casesDigest(proposal.cases) ? "role_changed" : "cases_changed");
    }
    if (decision.state === "expired") throw shut("expired");
    if (decision.state === "blocked") throw shut("blocked", outcome.reasons);
    if (!approval || !outcome.complete || outcome.action === "rollback_to_propose") {
      throw shut("damaged");
    }
    if (!await this.#approvals.isLive(approval)) throw shut("spent");
    return { id, approval, outcome: outcome as unknown as RoleEvaluation };
  }

  /**
   * Publishes under the pass that a person was `shown`. `proposal` must have been read after they
   * answered. Of any number of processes that race, one writes.
   */
  async publish(proposal: Proposal, shown: DraftPass): Promise<void> {
    const { id, approval } = await this.requirePass(proposal);
    if (id !== shown.id) throw shut("superseded");
    const digest = digestOf(gateDraftOf(proposal));
    const claim = await this.#approvals.claim(approval, { digest, needsGrant: false });
    if (claim.state !== "claimed") throw shut("spent");
    try {
      const { target, draft: { text }, inForce } = proposal;
      if (inForce) await writeWhole(target, text);
      else if (!await createWhole(target, text)) throw new Error("another file is there already");
    } catch (error) {
      await claim.handBack();
      throw cannotWrite(proposal.target, error);
    }
  }
}
