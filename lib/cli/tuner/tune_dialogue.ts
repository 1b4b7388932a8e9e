// One policy change from start to end, through the same tools that an agent calls.
import { codeOf, CountersignError } from "../../core/errors.ts";
import type { Block } from "../../text/blocks.ts";
import type { TunerContext } from "../../tuner/context.ts";
import type { DiffRow, PolicyChange } from "../../tuner/inputs.ts";
import type { EvaluationResult, SavedPolicy } from "../../tuner/outputs.ts";
import { resolveRecruiter } from "../../tuner/recruiter.ts";
import { warningBlocks } from "../../tuner/text/policy_text.ts";
import { callIn, callTool, tools } from "../../tuner/tools/mod.ts";
import type { Tool } from "../../tuner/tools/tool.ts";
import { confirm, discardTypedAhead, hasTerminal, type Host, progress, show } from "../host.ts";
import type { ChangeFile } from "./files.ts";

const HEARTBEAT_MS = 5000;

/** A change to be made. */
export interface Plan extends ChangeFile {
  /** The version that the patch was made for, when that is known. */
  expectedVersion?: string;
}

/** How the dialogue ended: what `--json` prints. */
export interface Ending {
  status: "saved" | "unchanged" | "blocked" | "invalid" | "cancelled";
  diff: DiffRow[];
  errors?: string[];
  evaluation?: EvaluationResult;
  policyVersion?: string;
}

/** Adds, to an error with that code, what to do about it on a command line. */
function advising(code: string, advice: string): (error: CountersignError) => never {
  return (error) => {
    if (error.code !== code) throw error;
    throw new CountersignError(error.kind, code, `${error.message}\n${advice}`, error.details);
  };
}

/** Shows each step, stops at both confirmations, and saves only after the second. */
export class TuneDialogue {
  readonly #context: TunerContext;
  readonly #host: Host;
  readonly #flags: { yes: boolean; json: boolean; recruiter?: string };

  constructor(
    context: TunerContext,
    host: Host,
    flags: { yes: boolean; json: boolean; recruiter?: string },
  ) {
    this.#context = context;
    this.#host = host;
    this.#flags = flags;
  }

  async run(
    tenantId: string,
    { patch, reason, cases, notes, expectedVersion }: Plan,
  ): Promise<Ending> {
    const { headings, terminal } = this.#context.text;
    const { policyVersion } = await this.#call(tools.getPolicy, { tenantId });
    const moved = expectedVersion && expectedVersion !== policyVersion;
    for (const text of moved ? [...notes, terminal.changedSince] : notes) {
      this.#show([{ text, tone: "warning" }]);
    }
    const change = { tenantId, basePolicyVersion: policyVersion, patch };
    const heading = this.#context.text.aside(headings.change, tenantId);
    const { valid, diff, errors } = await this.#call(tools.validatePatch, change, [{ heading }]);
    if (!valid) return { status: "invalid", diff, errors };
    if (diff.length === 0) {
      this.#show([{ text: terminal.unchanged }]);
      return { status: "unchanged", diff, policyVersion };
    }

    const wanted = { tenantId, recruiterUsername: this.#flags.recruiter };
    const { recruiterUsername } = await resolveRecruiter(callIn(this.#context), wanted)
      .catch(advising("recruiter_required", terminal.whichRecruiter));
    const first = cases.find(({ role }) => role === "primary")!;
    const { candidateMessage: sampleMessage, conversationHistory } = first;
    const sample = { ...change, recruiterUsername, sampleMessage, conversationHistory };
    await this.#call(tools.previewPolicyEffect, sample, [{ heading: headings.replies }]);
    if (!await this.#agrees(terminal.evaluate)) return { status: "cancelled", diff };

    const built = await this.#call(tools.buildEvaluateCases, {
      ...change,
      recruiterUsername,
      cases,
    });
    const evaluation = await this.#call(tools.submitEvaluatePolicyPatch, built, []);
    const { publishBlocked, guidance, action } = evaluation.orchestration;
    // The cases may have pushed the verdict off the screen.
    const verdict = this.#context.text.evaluation.actions[action];
    this.#show([
      { heading: verdict },
      ...publishBlocked ? [{ text: guidance, tone: "bad" as const }] : [],
    ]);
    if (publishBlocked) return { status: "blocked", diff, evaluation };

    const saved = await this.#save({ ...change, reason });
    if (!saved) return { status: "cancelled", diff, evaluation };
    await this.#readBack(saved, evaluation.warnings);
    return { status: "saved", diff, evaluation, policyVersion: saved.policyVersion };
  }

  /** Asks the person, then takes and spends the approval that stands for that answer. */
  async #save(update: PolicyChange & { reason: string }): Promise<SavedPolicy | undefined> {
    const { approvals, settings, text } = this.#context;
    const byPerson = settings.rules.approval === "operator";
    if (byPerson && !hasTerminal(this.#host)) {
      const details = { reason: "operator_approval_required" };
      throw new CountersignError("refused", "action_denied", text.terminal.personOnly, details);
    }
    if (byPerson || !this.#flags.yes) await discardTypedAhead(this.#host);
    if (!await this.#agrees(text.terminal.save, byPerson)) return undefined;
    // From here Ctrl-C could only hide whether the policy was saved.
    this.#host.trapSignals().addEventListener(
      "abort",
      () => progress(this.#host, text.terminal.finishing),
    );
    const id = await this.#call(tools.updatePolicy, update).then(
      () => "",
      (error: CountersignError) => {
        if (error.code !== "needs_confirmation") throw error;
        return (error.details.approvalRequest as { id: string }).id;
      },
    );
    const waiting = byPerson ? (await approvals.live()).find((each) => each.id === id) : undefined;
    if (waiting) await approvals.decide(waiting, true);
    return await this.#call(tools.updatePolicy, { ...update, toolActionApproval: { id } }).catch(
      advising("write_outcome_unknown", text.terminal.howToCheck),
    );
  }

  async #readBack(
    { tenantId, policyVersion, warnings }: SavedPolicy,
    shown: string[],
  ): Promise<void> {
    const { text } = this.#context;
    const now = await this.#call(tools.getPolicy, { tenantId }).catch(() => undefined);
    const result: Block = now?.policyVersion === policyVersion
      ? { text: text.terminal.saved, tone: "good" }
      : { text: text.terminal[now ? "readBackDiffers" : "readBackFailed"], tone: "warning" };
    this.#show([...warningBlocks(warnings.filter((each) => !shown.includes(each)), text), result]);
  }

  async #agrees(question: string, inPerson = false): Promise<boolean> {
    const { terminal } = this.#context.text;
    if (this.#flags.yes && !inPerson) {
      this.#show([{ text: `${question} ${terminal.answered}` }]);
      return true;
    }
    const asked = hasTerminal(this.#host);
    const yes = asked && await confirm(this.#host, question).catch((error: unknown) => {
      if (codeOf(error) !== "cancelled") throw error;
      this.#host.stderr.write("\n");
      return false;
    });
    if (asked) this.#host.stderr.write("\n");
    if (!yes) {
      this.#show([{ text: asked ? terminal.stopped : terminal.noTerminal, tone: "warning" }]);
    }
    return yes;
  }

  /** Calls a tool, with signs of life while it works. Given a `lead`, shows its report below that. */
  async #call<Input, Output>(
    tool: Tool<Input, Output>,
    input: Input,
    lead?: Block[],
  ): Promise<Output> {
    const say = (step: string): void => progress(this.#host, step);
    let waited = 0;
    const beat = (): void =>
      say(this.#context.text.progress.waited((waited += HEARTBEAT_MS) / 1000));
    const timer = setInterval(beat, HEARTBEAT_MS);
    const { output, report = [] } = await callTool(this.#context, tool, input, { progress: say })
      .finally(() => clearInterval(timer));
    if (lead) this.#show([...lead, ...report]);
    return output;
  }

  #show(blocks: Block[]): void {
    const to = this.#flags.json ? this.#host.stderr : this.#host.stdout;
    show(this.#host, blocks, to);
    to.write("\n");
  }
}
