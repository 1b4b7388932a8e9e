// One turn of a Session, from its prompt to its verdict.
import type { Summary } from "../records/summary.ts";
import type { Next } from "../supervisor/contract.ts";
import type { Turn } from "../observers/trajectory.ts";
import { isHostsOwnChange } from "./others_edits.ts";
import type { OpenTurn } from "./record.ts";
import type { OpenAttempt, SessionTask } from "./session_task.ts";

/** More than an Observer is ever shown. */
const STEPS_HELD = 100;

/** A turn that is under way. No Observer wakes in it until a file has changed. */
export class SessionTurn {
  readonly work: SessionTask;
  /** Its part of the Session's record, which it keeps up to date. */
  readonly record: OpenTurn;
  readonly #text: string;
  #attempt: OpenAttempt | undefined;
  /** The agent's steps from before the first change. Undefined once Observers may wake. */
  #held: Turn[] | undefined = [];
  #reviewing = false;

  constructor(work: SessionTask, record: OpenTurn, text: string, attempt?: OpenAttempt) {
    this.work = work;
    this.record = record;
    this.#text = text;
    this.#attempt = attempt;
  }

  /** Whether the Supervisor hears of the agent's steps yet. */
  get watched(): boolean {
    return this.#held === undefined;
  }

  /** The files as they are now. Null after a git error, which the review then reports. */
  tree(): Promise<string | null> {
    return this.work.workspace.currentTree().catch(() => null);
  }

  /** Whether `tree` may differ from the files that the turn began with. */
  async differs(tree: string | null): Promise<boolean> {
    const { start_tree } = this.record;
    if (tree === null || start_tree === null) return true;
    if (tree === start_tree) return false;
    return !await isHostsOwnChange(this.work, start_tree, tree).catch(() => false);
  }

  async #open(): Promise<OpenAttempt> {
    const { attempt } = this.record;
    this.#attempt ??= attempt === null
      ? await this.work.nextAttempt(this.#text, this.record)
      : await this.work.takeOver(attempt, this.record);
    this.record.attempt = this.#attempt.number;
    return this.#attempt;
  }

  /** Opens the attempt if need be, and tells its Supervisor of every step so far. */
  async watch(): Promise<OpenAttempt> {
    const attempt = await this.#open();
    for (const step of this.#held ?? []) attempt.supervisor.recordTurn(step);
    this.#held = undefined;
    return attempt;
  }

  recordStep(step: Turn): void {
    if (!this.#held) return this.#attempt!.supervisor.recordTurn(step);
    this.#held = [...this.#held.slice(1 - STEPS_HELD), step];
  }

  /** What ordinary Roles have found by now. It never waits for one. */
  async advice(): Promise<string | undefined> {
    if (this.#reviewing || !this.watched) return undefined;
    return await this.#attempt!.supervisor.takeCorrection();
  }

  /**
   * Runs verify and the terminal review. If `hookGone` aborts, nobody waits for a verdict any more:
   * with a reason in words the host gave up, and with none the person interrupted.
   */
  async review(lastWords: string, hookGone: AbortSignal): Promise<Next> {
    const { supervisor } = await this.watch();
    const giveUp = (): unknown =>
      typeof hookGone.reason === "string"
        ? supervisor.end("incomplete", hookGone.reason)
        : supervisor.end("cancelled", "it was interrupted");
    if (hookGone.aborted) giveUp();
    hookGone.addEventListener("abort", giveUp);
    this.#reviewing = true;
    try {
      supervisor.recordTurn({ text: lastWords });
      return await supervisor.workerStopped();
    } finally {
      this.#reviewing = false;
      hookGone.removeEventListener("abort", giveUp);
    }
  }

  /** Records the turn as an attempt with no verdict. It wakes no Observer. */
  async endUnreviewed(status: "cancelled" | "incomplete", reason: string): Promise<Summary> {
    return await (await this.#open()).supervisor.end(status, reason);
  }

  /** Ends the attempt with no verdict, if this process has one open. */
  async end(status: "cancelled" | "incomplete", reason: string): Promise<Summary | undefined> {
    return await this.#attempt?.supervisor.end(status, reason);
  }
}
