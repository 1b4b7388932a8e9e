// One tenant's way through a change, by the same tools that an agent calls.
import { CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import type { TunerContext } from "../../tuner/policy/context.ts";
import { decide, waitingWrites } from "../../tuner/change/decisions.ts";
import { offencesSchema } from "../../tuner/evaluation/evidence.ts";
import { record } from "../../tuner/history/history.ts";
import type { DiffRow, PolicyChange } from "../../tuner/ras/inputs.ts";
import type { EvaluationResult, SavedPolicy } from "../../tuner/ras/outputs.ts";
import type { Plan } from "../../tuner/change/plan.ts";
import { requirePass } from "../../tuner/change/policy_gate.ts";
import { isClean } from "../../tuner/evaluation/questions/replay_all.ts";
import { type Tally, tallyOf } from "../../tuner/evaluation/questions/replay_rows.ts";
import { offenceInWords } from "../../tuner/evaluation/case_text.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { warningBlocks } from "../../tuner/policy/policy_text.ts";
import {
  replayBlocks,
  replayOffences,
  replayVerdict,
} from "../../tuner/evaluation/questions/replay_text.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import type { Tool } from "../../tuner/tools/tool.ts";
import { type Host, progress } from "../host.ts";
import { replayWithProgress } from "./replay_progress.ts";

/** How a change ended for one tenant: what `--json` prints. */
export interface Ending {
  status: "saved" | "unchanged" | "blocked" | "invalid" | "cancelled" | "failed";
  diff: DiffRow[];
  errors?: string[];
  replay?: Tally & { id: string };
  evaluation?: EvaluationResult;
  policyVersion?: string;
  /** Only among several tenants. For one, the error is thrown. */
  error?: CountersignError;
}

/** What all tenants of one command share. */
export interface Session {
  context: TunerContext;
  host: Host;
  /** Who runs the command. */
  person: string | undefined;
  show(blocks: Block[]): void;
  planFor(tenantId: string): Promise<Plan>;
  recruiterFor(tenantId: string): Promise<string>;
}

/** Adds, to an error with that code, what to do about it on a command line. */
export function advising(code: string, advice: string): (error: CountersignError) => never {
  return (error) => {
    if (error.code !== code) throw error;
    throw new CountersignError(error.kind, code, `${error.message}\n${advice}`, error.details);
  };
}

/** The steps are taken in order, and each only while the run {@link isOpen}. */
export class TenantRun {
  readonly tenantId: string;
  /** Until a step ends the run, this is how it would end if the person said no. */
  readonly ending: Ending = { status: "cancelled", diff: [] };
  /** Why it ended as it did, for the operator. */
  why = "";
  readonly #session: Session;
  #plan!: Plan;
  #recruiterUsername = "";

  constructor(session: Session, tenantId: string) {
    this.#session = session;
    this.tenantId = tenantId;
  }

  get isOpen(): boolean {
    return this.ending.status === "cancelled";
  }

  get #change(): PolicyChange {
    const { basePolicyVersion, patch } = this.#plan;
    return { tenantId: this.tenantId, basePolicyVersion, patch };
  }

  /** Shows what would change, and one reply before and after. */
  async preview(): Promise<void> {
    const { context: { text }, show } = this.#session;
    this.#plan = await this.#session.planFor(this.tenantId);
    const notes = this.#plan.notes.map((note): Block => ({ text: note, tone: "warning" }));
    const heading = { heading: text.aside(text.headings.change, this.tenantId) };
    const lead = [heading, ...notes];
    const { valid, diff, errors } = await this.#call(tools.validatePatch, this.#change, lead);
    this.ending.diff = diff;
    if (!valid) return this.#end({ status: "invalid", errors }, text.list(errors ?? []));
    if (diff.length === 0) {
      show([{ text: text.terminal.unchanged }]);
      return this.#end({ status: "unchanged", policyVersion: this.#plan.basePolicyVersion });
    }

    this.#recruiterUsername = await this.#session.recruiterFor(this.tenantId);
    const first = this.#plan.cases.find(({ role }) => role === "primary")!;
    await this.#call(tools.previewPolicyEffect, {
      ...this.#change,
      recruiterUsername: this.#recruiterUsername,
      sampleMessage: first.candidateMessage,
      conversationHistory: first.conversationHistory,
    }, [{ heading: text.headings.replies }]);
  }

  /** Replays every imported question. Anything short of a clean result ends the run. */
  async replayAll(): Promise<void> {
    const { context, host, show } = this.#session;
    const { text } = context;
    const say = commandWords(text).replay;
    const result = await replayWithProgress(context, host, {
      ...this.#change,
      reason: this.#plan.reason,
      diff: this.ending.diff,
      recruiterUsername: this.#recruiterUsername,
    });
    show(replayBlocks(result, text));
    this.ending.replay = { id: result.id, ...tallyOf(result.rows) };
    if (result.stoppedBy) advising(result.stoppedBy.code, say.resume)(result.stoppedBy);
    if (isClean(result)) return;
    const why = text.sentences([say.blocks, replayVerdict(result, text).text]);
    const { basePolicyVersion, patch, reason } = this.#plan;
    const warnings = await record(context, this.tenantId, {
      kind: "refusal",
      tool: "update_policy",
      basePolicyVersion,
      patch,
      reason,
      code: "replay_not_clean",
      message: why,
      proposedBy: this.#session.person,
      offences: replayOffences(result, text),
    });
    show([...warningBlocks(warnings, text), { text: say.blocks, tone: "bad" }]);
    this.#end({ status: "blocked" }, why);
  }

  /** Evaluates the change, which opens this tenant's gate if it passes. */
  async evaluate(): Promise<void> {
    const { context: { text }, show } = this.#session;
    const built = await this.#call(tools.buildEvaluateCases, {
      ...this.#change,
      recruiterUsername: this.#recruiterUsername,
      cases: this.#plan.cases,
    });
    const evaluation = await this.#call(tools.submitEvaluatePolicyPatch, built, []);
    const { publishBlocked, guidance, action } = evaluation.orchestration;
    this.ending.evaluation = evaluation;
    this.why = text.evaluation.actions[action];
    // The cases may have pushed the verdict off the screen.
    const verdict = { heading: text.aside(this.why, this.tenantId) };
    show([verdict, { text: guidance, tone: publishBlocked ? "bad" : undefined }]);
    if (publishBlocked) this.#end({ status: "blocked" }, await this.#firstOffence() ?? guidance);
  }

  /** The sentence that shut the gate, as the gate's own refusal names it. */
  async #firstOffence(): Promise<string | undefined> {
    const { context } = this.#session;
    const offences = await requirePass(context, this.#change).then(
      () => undefined,
      (error: CountersignError) => offencesSchema().safeParse(error.details?.offences).data,
    );
    return offences?.[0] && offenceInWords(offences[0], context.text);
  }

  /** Takes and spends the approval that stands for the person's yes, and reads the policy back. */
  async save(approver: string | undefined): Promise<void> {
    const { context } = this.#session;
    const update = { ...this.#change, reason: this.#plan.reason };
    const id = await this.#call(tools.updatePolicy, update).then(
      () => "",
      (error: CountersignError) => {
        if (error.code !== "needs_confirmation") throw error;
        return (error.details.approvalRequest as { id: string }).id;
      },
    );
    const byPerson = context.settings.rules.approval === "operator";
    const waiting = byPerson ? await waitingWrites(context) : [];
    const ours = waiting.find(({ approval }) => approval.id === id);
    if (ours) await decide(context, ours, true, { by: approver });

    const approved = { ...update, toolActionApproval: { id } };
    const saved = await this.#call(tools.updatePolicy, approved, undefined, approver)
      .catch(advising("write_outcome_unknown", context.text.terminal.howToCheck));
    this.#end({ status: "saved", policyVersion: saved.policyVersion });
    await this.#readBack(saved);
  }

  /** Ends the run with an error that is this tenant's alone. */
  fail(error: CountersignError): void {
    const { context: { text }, show } = this.#session;
    show([{ text: text.pair(this.tenantId, error.message), tone: "bad" }]);
    this.#end({ status: "failed", error }, error.message);
  }

  #end(ending: Omit<Ending, "diff">, why = ""): void {
    Object.assign(this.ending, ending);
    this.why = why;
  }

  async #readBack({ tenantId, policyVersion, warnings }: SavedPolicy): Promise<void> {
    const { context: { text }, show } = this.#session;
    const now = await this.#call(tools.getPolicy, { tenantId }).catch(() => undefined);
    const isAsSaved = now?.policyVersion === policyVersion;
    if (!isAsSaved) this.why = text.terminal[now ? "readBackDiffers" : "readBackFailed"];
    const shown = this.ending.evaluation?.warnings ?? [];
    const result = text.pair(tenantId, isAsSaved ? text.terminal.saved : this.why);
    show([
      ...warningBlocks(warnings.filter((each) => !shown.includes(each)), text),
      { text: result, tone: isAsSaved ? "good" : "warning" },
    ]);
  }

  /** Calls a tool, with signs of life while it works. Given a `lead`, shows its report below that. */
  async #call<Input, Output>(
    tool: Tool<Input, Output>,
    input: Input,
    lead?: Block[],
    approver?: string,
  ): Promise<Output> {
    const { context, host, person, show } = this.#session;
    const say = (step: string): void => progress(host, step);
    const options = { progress: say, caller: person, approver };
    const { output, report = [] } = await callTool(context, tool, input, options);
    if (lead) show([...lead, ...report]);
    return output;
  }
}
