// One change to one tenant, led by a person: `tune`, its `--undo`, and the console all use this.
import type { Block } from "../../base/text/blocks.ts";
import { buildCase } from "../evaluation/cases.ts";
import {
  type Call,
  callIn,
  type CallOptions,
  subjectOf,
  type TunerContext,
} from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { changeBlocks } from "../policy/policy_text.ts";
import { type Risk, risksOf } from "../policy/risks.ts";
import type { DiffRow, PolicyChange } from "../ras/inputs.ts";
import type { Preview, SavedPolicy } from "../ras/outputs.ts";
import { statusOf } from "../ras/status_errors.ts";
import { isOpen, type ProposedChange, proposedChanges } from "./decisions.ts";
import { evaluateChange, type Evaluated } from "./evaluate.ts";
import type { Plan } from "./plan.ts";
import { previewChange, validateChange } from "./preview.ts";
import { approveAndSave } from "./save.ts";
import { type Outcome, runStep } from "./step.ts";

/** What a plan would change. It has `errors` if the service would not accept it. */
export interface Checked {
  diff: DiffRow[];
  risks: Risk[];
  errors?: string[];
  report: Block[];
}

async function check(change: PolicyChange, call: Call): Promise<Checked> {
  try {
    const { output: { diff, errors }, risks, report } = await validateChange(change, call);
    return { diff, risks, errors, report };
  } catch (error) {
    if (statusOf(error) !== 403) throw error;
  }
  // A token may write without the right to validate.
  const { base, diff } = await draftFor(call, change);
  const risks = risksOf(change.patch, base);
  return { diff, risks, report: changeBlocks(diff, call.text, risks) };
}

/** Take its steps in order: check, preview, evaluate, save. */
export class ChangeRun {
  readonly plan: Plan;
  readonly change: PolicyChange;
  /** The account that answers. It is set by {@link preview}. */
  recruiterUsername = "";
  evaluated: Evaluated | undefined;
  readonly #call: Call;

  constructor(context: TunerContext, tenantId: string, plan: Plan, options: CallOptions) {
    this.plan = plan;
    this.change = { tenantId, basePolicyVersion: plan.basePolicyVersion, patch: plan.patch };
    this.#call = callIn(context, options);
  }

  check(): Promise<Checked> {
    return runStep(this.#call, "validate_patch", this.change, check);
  }

  /** Answers the first primary case before and after. */
  preview(recruiterUsername: string): Promise<Required<Outcome<Preview>>> {
    this.recruiterUsername = recruiterUsername;
    const { candidateMessage: sampleMessage, conversationHistory } = this.plan.cases
      .find(({ role }) => role === "primary")!;
    const request = { ...this.change, recruiterUsername, sampleMessage, conversationHistory };
    return runStep(this.#call, "preview_policy_effect", request, previewChange);
  }

  /** The changes that {@link evaluate} would void: a tenant has one current evaluation. */
  async wouldVoid(): Promise<ProposedChange[]> {
    const subject = subjectOf(this.#call, this.change.tenantId);
    const changes = await proposedChanges(this.#call);
    return changes.filter((each) => isOpen(each) && each.proposal.change?.subject === subject);
  }

  async evaluate(): Promise<Evaluated> {
    const { change, recruiterUsername } = this;
    const cases = this.plan.cases.map((each) =>
      buildCase(each, change.tenantId, recruiterUsername)
    );
    const tool = "submit_evaluate_policy_patch";
    // An undo's reason names the change that it takes back, and is no purpose.
    const request = { ...change, cases, purpose: this.plan.undoes ? undefined : this.plan.reason };
    return this.evaluated = await runStep(this.#call, tool, request, evaluateChange);
  }

  /** Saves in that person's name, only on the evaluation that this run made. */
  save(approvedBy: string | undefined): Promise<SavedPolicy> {
    const { reason, undoes } = this.plan;
    const consent = { approvedBy, undoes, evaluationId: this.evaluated?.evaluationId };
    const call = { ...this.#call, caller: this.#call.caller ?? approvedBy };
    const write = { ...this.change, reason };
    return runStep(call, "update_policy", write, () => approveAndSave(write, call, consent));
  }
}
