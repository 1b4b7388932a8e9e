// An undo or a draft in the console. Each step runs in the background, so that the page can show
// its progress.
import { CountersignError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { readAudit, readDraft } from "../audit/kept_audits.ts";
import type { ProposedChange } from "../change/decisions.ts";
import type { Plan } from "../change/plan.ts";
import { ChangeRun, type Checked } from "../change/run.ts";
import { undoPlan } from "../change/undo_plan.ts";
import type { ShownEvidence } from "../evaluation/evidence.ts";
import { auditWords } from "../locales/audit_words.ts";
import { callIn, type TunerContext } from "../policy/context.ts";
import { resolveRecruiter } from "../policy/recruiter.ts";
import type { Preview } from "../ras/outputs.ts";
import { callTool, tools } from "../tools/mod.ts";

/** The steps in order. `stopped` and `cancelled` can follow any of them. */
export type GuidedStage =
  | "previewing"
  | "previewed"
  | "evaluating"
  | "evaluated"
  | "saving"
  | "saved"
  | "stopped"
  | "cancelled";

/** The write to take back, or the audit whose draft is to be saved. */
export interface GuidedTarget {
  kind: "undo" | "draft";
  tenantId: string;
  /** The id of the history entry, or of the audit. */
  entryId: string;
  recruiter: string | undefined;
}

/** What the steps have found so far. */
export interface GuidedFindings {
  plan?: Plan;
  checked?: Checked;
  preview?: Preview;
  evidence?: ShownEvidence;
  warnings: string[];
}

/** A change that a person leads through preview, evaluation and confirmation. */
export class GuidedChange {
  readonly id = newId();
  readonly target: GuidedTarget;
  readonly found: GuidedFindings = { warnings: [] };
  stage: GuidedStage = "previewing";
  /** The last of the steps that it came to. */
  reached: GuidedStage = "previewing";
  /** What the running step last said it was doing, and when that step began. */
  progress = { step: "", since: 0 };
  /** Why it has stopped, unless the evidence says so. */
  error: unknown;
  /** Resolves when no step is running. */
  idle: Promise<void> = Promise.resolve();

  readonly #context: TunerContext;
  readonly #cancel = new AbortController();
  #run: ChangeRun | undefined;

  /** Starts the preview. */
  constructor(context: TunerContext, target: GuidedTarget) {
    this.#context = context;
    this.target = target;
    this.#begin("previewing", () => this.#preview());
  }

  /** The waiting changes that the next step would void. */
  async wouldVoid(): Promise<ProposedChange[]> {
    return this.stage === "previewed" ? await this.#run!.wouldVoid() : [];
  }

  /** Starts the evaluation, if it voids only the approvals in `warnedOf`. A second press does nothing. */
  async evaluate(warnedOf: string): Promise<void> {
    const wasWarned = (await this.wouldVoid()).every(({ approval }) =>
      warnedOf.includes(approval.id)
    );
    if (wasWarned && this.stage === "previewed") this.#begin("evaluating", () => this.#evaluate());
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

  #begin(stage: GuidedStage, step: () => Promise<GuidedStage>): void {
    this.#moveTo(stage);
    this.progress = { step: "", since: this.#context.now() };
    this.idle = step().then((next) => this.#moveTo(next), (error: unknown) => {
      this.error = error;
      this.#moveTo("stopped");
    });
  }

  #moveTo(stage: GuidedStage): void {
    if (this.stage === "cancelled") return;
    this.stage = stage;
    if (stage !== "stopped") this.reached = stage;
  }

  async #plan(): Promise<Plan> {
    const context = this.#context;
    const { kind, tenantId, entryId } = this.target;
    const { output: saved } = await callTool(context, tools.getPolicy, { tenantId });
    if (kind === "undo") return await undoPlan(context, saved, entryId);
    const draft = await readDraft(context, await readAudit(context, tenantId, entryId));
    if (draft?.basePolicyVersion !== saved.policyVersion) {
      const { outdated } = auditWords(context.text).improve;
      throw new CountersignError("refused", "draft_outdated", outdated);
    }
    const { basePolicyVersion, patch, reason, cases } = draft;
    return { basePolicyVersion, patch, reason, cases, notes: [] };
  }

  async #preview(): Promise<GuidedStage> {
    const context = this.#context;
    const { tenantId, recruiter } = this.target;
    const plan = this.found.plan = await this.#plan();
    const run = this.#run = new ChangeRun(context, tenantId, plan, {
      signal: this.#cancel.signal,
      progress: (step) => this.progress.step = step,
    });
    const checked = await run.check();
    if (checked.diff.length === 0) {
      const why = checked.errors?.join("\n") ?? context.text.terminal.unchanged;
      throw new CountersignError("refused", "nothing_to_undo", why);
    }
    this.found.checked = checked;
    const wanted = { tenantId, recruiterUsername: recruiter };
    const { recruiterUsername } = await resolveRecruiter(callIn(context), wanted);
    this.found.preview = (await run.preview(recruiterUsername)).output;
    return "previewed";
  }

  async #evaluate(): Promise<GuidedStage> {
    const { output, evidence } = await this.#run!.evaluate();
    this.found.evidence = evidence;
    return output.orchestration.publishBlocked ? "stopped" : "evaluated";
  }

  async #save(name: string): Promise<GuidedStage> {
    this.found.warnings = (await this.#run!.save(name)).warnings;
    return "saved";
  }
}
