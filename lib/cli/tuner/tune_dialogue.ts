// A change from start to end, for one tenant or several: two questions, and each tenant gated alone.
import { codeOf, CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { confirm, discardTypedAhead, hasTerminal, progress } from "../host.ts";
import { type Session, TenantRun } from "./tenant_run.ts";

/** The flags that steer the dialogue. */
export interface DialogueOptions {
  yes: boolean;
  allCases: boolean;
}

/** Shows each step, stops at both confirmations, and saves only after the second. */
export class TuneDialogue {
  readonly runs: TenantRun[];
  readonly #session: Session;
  readonly #options: DialogueOptions;

  constructor(session: Session, tenantIds: readonly string[], options: DialogueOptions) {
    this.#session = session;
    this.#options = options;
    this.runs = tenantIds.map((tenantId) => new TenantRun(session, tenantId));
  }

  get #open(): TenantRun[] {
    return this.runs.filter((run) => run.isOpen);
  }

  get #isSeveral(): boolean {
    return this.runs.length > 1;
  }

  async run(): Promise<void> {
    const { text } = this.#session.context;
    const say = commandWords(text).tenants;
    await this.#forEachOpen((run) => run.preview());
    if (this.#open.length === 0) return;
    const question = this.#isSeveral ? say.evaluate(this.#open.length) : text.terminal.evaluate;
    if (!await this.#agrees(question)) return;

    // Replays take long and a pass soon expires, so every replay comes before any evaluation.
    if (this.#options.allCases) await this.#forEachOpen((run) => run.replayAll());
    await this.#forEachOpen((run) => run.evaluate());
    if (this.#open.length === 0) return;
    if (this.#isSeveral) this.#session.show(this.table("ready"));
    await this.#confirmAndSave();
  }

  /** A row for each tenant. Those that are still open are called `ifOpen`. */
  table(ifOpen: "ready" | "cancelled"): Block[] {
    const say = commandWords(this.#session.context.text).tenants;
    const rows = this.runs.map(({ tenantId, isOpen, ending, why }) => [
      tenantId,
      say.statuses[isOpen ? ifOpen : ending.status],
      why,
    ]);
    return [{ heading: say.heading }, { columns: say.columns, rows }];
  }

  async #confirmAndSave(): Promise<void> {
    const { context: { settings, text }, host, person } = this.#session;
    const say = commandWords(text).tenants;
    const byPerson = settings.rules.approval === "operator";
    if (byPerson && !hasTerminal(host)) {
      const details = { reason: "operator_approval_required" };
      throw new CountersignError("refused", "action_denied", text.terminal.personOnly, details);
    }
    const isAsked = byPerson || !this.#options.yes;
    if (isAsked) await discardTypedAhead(host);
    const tenantIds = this.#open.map(({ tenantId }) => tenantId);
    const question = this.#isSeveral ? say.save(tenantIds) : text.terminal.save;
    if (!await this.#agrees(question, byPerson)) return;

    // From here Ctrl-C could only hide whether a policy was saved. It stops before the next tenant.
    const stop = host.trapSignals();
    stop.addEventListener("abort", () => progress(host, text.terminal.finishing));
    const approver = isAsked ? person : say.withYes(person ?? "").trim();
    await this.#forEachOpen(async (run) => {
      if (!stop.aborted) await run.save(approver);
    });
  }

  /** Among several tenants, one's error ends only its own run. */
  async #forEachOpen(step: (run: TenantRun) => Promise<void>): Promise<void> {
    for (const run of this.#open) {
      try {
        await step(run);
      } catch (error) {
        if (!this.#isSeveral || !(error instanceof CountersignError)) throw error;
        run.fail(error);
      }
    }
  }

  async #agrees(question: string, inPerson = false): Promise<boolean> {
    const { context: { text: { terminal } }, host, show } = this.#session;
    if (this.#options.yes && !inPerson) {
      show([{ text: `${question} ${terminal.answered}` }]);
      return true;
    }
    if (!hasTerminal(host)) {
      show([{ text: terminal.noTerminal, tone: "warning" }]);
      return false;
    }
    const yes = await confirm(host, question).catch((error: unknown) => {
      if (codeOf(error) !== "cancelled") throw error;
      host.stderr.write("\n");
      return false;
    });
    host.stderr.write("\n");
    if (!yes) show([{ text: terminal.stopped, tone: "warning" }]);
    return yes;
  }
}
