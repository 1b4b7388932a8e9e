// One undo from start to end, through the same tools that an agent calls.
// Each step runs in the background, so that the page can show its progress.
import { CountersignError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { Block } from "../../base/text/blocks.ts";
import type { TunerContext } from "../policy/context.ts";
import { decide, waitingWrites } from "../change/decisions.ts";
import { draftFor } from "../policy/draft.ts";
import { evidenceSchema, type ShownEvidence } from "../evaluation/evidence.ts";
import type { DiffRow, PolicyChange } from "../ras/inputs.ts";
import type { Preview } from "../ras/outputs.ts";
import { pageWords } from "../locales/page_words.ts";
import type { Plan } from "../change/plan.ts";
import { own } from "../policy/policy_diff.ts";
import { draftOf, requirePass } from "../change/policy_gate.ts";
import { resolveRecruiter } from "../policy/recruiter.ts";
import { type Risk, risksOf } from "../policy/risks.ts";
import { callIn, type CallOptions, callTool, tools } from "../tools/mod.ts";
import { undoPlan } from "../tools/undo_plan.ts";

/** The steps in order. `stopped` and `cancelled` can follow any of them. */
export type UndoStage =
  | "previewing"
  | "previewed"
  | "evaluating"
  | "evaluated"
  | "saving"
  | "saved"
  | "stopped"
  | "cancelled";

/** The write to take back. */
export interface UndoTarget {
  tenantId: string;
  entryId: string;
  recruiter: string | undefined;
}

/** What the steps have found so far. */
export interface UndoFindings {
  plan?: Plan;
  diff?: DiffRow[];
  risks?: Risk[];
  sample?: { question: string; preview: Preview };
  evidence?: ShownEvidence;
  /** The evaluation as blocks, for when its evidence did not reach the gate. */
  report?: Block[];
  warnings: string[];
}

/** An undo that a person leads through preview, evaluation and confirmation. */
export class UndoRun {
  readonly id = newId();
  readonly target: UndoTarget;
  readonly found: UndoFindings = { warnings: [] };
  stage: UndoStage = "previewing";
  /** The last of the steps that it came to. */
  reached: UndoStage = "previewing";
  /** What the running step last said it was doing, and when that step began. */
  progress = { step: "", since: 0 };
  /** Why it has stopped, unless the evidence says so. */
  error: unknown;
  /** Resolves when no step is running. */
  idle: Promise<void> = Promise.resolve();

  readonly #context: TunerContext;
  readonly #cancel = new AbortController();
  #recruiter = "";
  /** The evaluation that is on the screen. */
  #evaluationId: string | undefined;

  /** Starts the preview. */
  constructor(context: TunerContext, target: UndoTarget) {
    this.#context = context;
    this.target = target;
    this.#begin("previewing", () => this.#preview());
  }

  /** Starts the evaluation, if the preview is done. A second press does nothing. */
  evaluate(): void {
    if (this.stage === "previewed") this.#begin("evaluating", () => this.#evaluate());
  }

  /** Saves in that person's name, if the evaluation has passed. A second press does nothing. */
  confirm(name: string): void {
    if (this.stage === "evaluated") this.#begin("saving", () => this.#save(name));
  }

  /** Ends it with nothing saved, unless the save has begun. */
  cancel(): void {
    if (this.reached === "saving" || this.reached === "saved") return;
    this.stage = "cancelled";
    this.#cancel.abort();
  }

  #begin(stage: UndoStage, step: () => Promise<UndoStage>): void {
    this.#moveTo(stage);
    this.progress = { step: "", since: this.#context.now() };
    this.idle = step().then((next) => this.#moveTo(next), (error: unknown) => {
      this.error = error;
      this.#moveTo("stopped");
    });
  }

  #moveTo(stage: UndoStage): void {
    if (this.stage === "cancelled") return;
    this.stage = stage;
    if (stage !== "stopped") this.reached = stage;
  }

  #options(): CallOptions {
    return { signal: this.#cancel.signal, progress: (step) => this.progress.step = step };
  }

  #change(): PolicyChange {
    const { basePolicyVersion, patch } = this.found.plan!;
    return { tenantId: this.target.tenantId, basePolicyVersion, patch };
  }

  async #preview(): Promise<UndoStage> {
    const context = this.#context;
    const { tenantId, entryId, recruiter } = this.target;
    const plan = await undoPlan(context, tenantId, entryId);
    this.found.plan = plan;
    const change = this.#change();
    const { base, diff } = await draftFor(callIn(context, this.#options()), change);
    if (diff.length === 0) {
      throw new CountersignError("refused", "nothing_to_undo", context.text.terminal.unchanged);
    }
    this.found.diff = diff;
    this.found.risks = risksOf(plan.patch, base);

    const wanted = { tenantId, recruiterUsername: recruiter };
    const { recruiterUsername } = await resolveRecruiter(callIn(context), wanted);
    this.#recruiter = recruiterUsername;
    const question = plan.cases[0]!.candidateMessage;
    const sample = { ...change, recruiterUsername, sampleMessage: question };
    const { output } = await callTool(context, tools.previewPolicyEffect, sample, this.#options());
    this.found.sample = { question, preview: output };
    return "previewed";
  }

  async #evaluate(): Promise<UndoStage> {
    const context = this.#context;
    const change = this.#change();
    const cases = { ...change, recruiterUsername: this.#recruiter, cases: this.found.plan!.cases };
    const built = await callTool(context, tools.buildEvaluateCases, cases);
    const evaluate = tools.submitEvaluatePolicyPatch;
    const { output, report } = await callTool(context, evaluate, built.output, this.#options());

    const decision = await context.gate.check(draftOf(context, change));
    const kept = "evaluation" in decision ? decision.evaluation : undefined;
    this.#evaluationId = kept?.id;
    this.found.evidence = evidenceSchema().safeParse(own(kept?.evidence, "shown")).data;
    this.found.report = report;
    return output.orchestration.publishBlocked ? "stopped" : "evaluated";
  }

  /** Takes and spends the approval that stands for the person's yes. */
  async #save(name: string): Promise<UndoStage> {
    const context = this.#context;
    const pass = await requirePass(context, this.#change());
    if (pass.id !== this.#evaluationId) {
      const message = pageWords(context.text).undo.evaluatedAgain;
      throw new CountersignError("refused", "publish_not_allowed", message);
    }
    const update = { ...this.#change(), reason: this.found.plan!.reason };
    const signed = { caller: name, approver: name };
    const id = await callTool(context, tools.updatePolicy, update, signed).then(
      () => "",
      (error: CountersignError) => {
        if (error.code !== "needs_confirmation") throw error;
        return (error.details.approvalRequest as { id: string }).id;
      },
    );
    const waiting = (await waitingWrites(context)).find(({ approval }) => approval.id === id);
    if (waiting) await decide(context, waiting, true, { by: name });
    const approved = { ...update, toolActionApproval: { id } };
    try {
      const { output } = await callTool(context, tools.updatePolicy, approved, signed);
      this.found.warnings = output.warnings;
      return "saved";
    } catch (error) {
      // A refused write hands its approval back, and no assistant will come to spend this one.
      if (waiting) await context.approvals.decide(waiting.approval, false).catch(() => {});
      throw error;
    }
  }
}
