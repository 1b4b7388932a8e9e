// One tenant's change on a terminal: shows each step, and remembers how it ended.
import { CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import type { Plan } from "../../tuner/change/plan.ts";
import { ChangeRun } from "../../tuner/change/run.ts";
import { headlineOf } from "../../tuner/evaluation/evaluation_text.ts";
import { record } from "../../tuner/history/history.ts";
import type { TunerContext } from "../../tuner/policy/context.ts";
import type { DiffRow } from "../../tuner/ras/inputs.ts";
import type { EvaluationResult, SavedPolicy } from "../../tuner/ras/outputs.ts";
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
  #run!: ChangeRun;

  constructor(session: Session, tenantId: string) {
    this.#session = session;
    this.tenantId = tenantId;
  }

  get isOpen(): boolean {
    return this.ending.status === "cancelled";
  }

  /** Shows what would change, and one reply before and after. */
  async preview(): Promise<void> {
    const { context, host, person, show } = this.#session;
    const { text } = context;
    const plan = await this.#session.planFor(this.tenantId);
    const options = { caller: person, progress: (step: string) => progress(host, step) };
    this.#run = new ChangeRun(context, this.tenantId, plan, options);
    const warning = (note: string): Block => ({ text: note, tone: "warning" });
    const { diff, errors, report } = await this.#run.check();
    const heading = { heading: text.aside(text.headings.change, this.tenantId) };
    show([heading, ...plan.notes.map(warning), ...report]);
    this.ending.diff = diff;
    if (errors) return this.#end({ status: "invalid", errors }, text.list(errors));
    if (diff.length === 0) {
      show([{ text: text.terminal.unchanged }]);
      return this.#end({ status: "unchanged", policyVersion: plan.basePolicyVersion });
    }

    const sample = await this.#run.preview(await this.#session.recruiterFor(this.tenantId));
    const voided = (await this.#run.wouldVoid())
      .map(({ proposal }) => warning(text.terminal.voids(proposal.reason)));
    show([{ heading: text.headings.replies }, ...sample.report, ...voided]);
  }

  /** Replays every imported question. Anything short of a clean result ends the run. */
  async replayAll(): Promise<void> {
    const { context, host, show } = this.#session;
    const { text } = context;
    const say = commandWords(text).replay;
    const { change, plan: { reason }, recruiterUsername } = this.#run;
    const request = { ...change, reason, diff: this.ending.diff, recruiterUsername };
    const result = await replayWithProgress(context, host, request);
    show(replayBlocks(result, text));
    this.ending.replay = { id: result.id, ...tallyOf(result.rows) };
    if (result.stoppedBy) advising(result.stoppedBy.code, say.resume)(result.stoppedBy);
    if (isClean(result)) return;
    const why = text.sentences([say.blocks, replayVerdict(result, text).text]);
    const warnings = await record(context, this.tenantId, {
      kind: "refusal",
      tool: "update_policy",
      basePolicyVersion: change.basePolicyVersion,
      patch: change.patch,
      risks: result.risks,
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
    const { output, report, evidence } = await this.#run.evaluate();
    const { publishBlocked, guidance, action } = output.orchestration;
    this.ending.evaluation = output;
    this.why = headlineOf(action, evidence, text).text;
    show(report);
    // The cases may have pushed the verdict off the screen.
    const verdict = { heading: text.aside(this.why, this.tenantId) };
    show([verdict, { text: guidance, tone: publishBlocked ? "bad" : undefined }]);
    const [offence] = evidence.offences;
    const why = offence ? offenceInWords(offence, text) : guidance;
    if (publishBlocked) this.#end({ status: "blocked" }, why);
  }

  /** Saves in the person's name, and reads the policy back. */
  async save(approver: string | undefined): Promise<void> {
    const saved = await this.#run.save(approver)
      .catch(advising("write_outcome_unknown", this.#session.context.text.terminal.howToCheck));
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
    const { context, show } = this.#session;
    const { text } = context;
    const now = await callTool(context, tools.getPolicy, { tenantId }).catch(() => undefined);
    const isAsSaved = now?.output.policyVersion === policyVersion;
    if (!isAsSaved) this.why = text.terminal[now ? "readBackDiffers" : "readBackFailed"];
    const shown = this.ending.evaluation?.warnings ?? [];
    const result = text.pair(tenantId, isAsSaved ? text.terminal.saved : this.why);
    show([
      ...warningBlocks(warnings.filter((each) => !shown.includes(each)), text),
      { text: result, tone: isAsSaved ? "good" : "warning" },
    ]);
  }
}
