// When a Session's prompts become attempts, and when those are reviewed.
import type { Supervisor } from "../../../supervisor/contract.ts";
import type { Summary } from "../../../records/summary.ts";
import type { Turn } from "../../../observers/trajectory.ts";
import type { HostContext } from "../host_api.ts";
import type { Env } from "../../../../base/env.ts";
import { hostAttempt, watchForChange } from "../../../tasks/hosted.ts";
import type { Display } from "./display.ts";
import type { SessionTask } from "./session_task.ts";

interface Open {
  supervisor: Supervisor;
  taskId: string;
  /** Whether the files are known to be as they were when the attempt opened. */
  unchanged(): Promise<boolean>;
}

/** The attempts of one Session. At most one is open, and only while the Worker runs. */
export class Attempts {
  readonly #session: SessionTask;
  readonly #env: Env;
  readonly #display: Display;
  #opening: Promise<void> | undefined;
  #open: Open | undefined;
  /** What the user has said that no attempt holds yet: a question often sets up the next task. */
  #said: string[] = [];
  #text = "(The work was started with no prompt.)";
  /** This prompt's turns from before its attempt opened. */
  #turns: Turn[] = [];
  #due = false;

  constructor(session: SessionTask, env: Env, display: Display) {
    this.#session = session;
    this.#env = env;
    this.#display = display;
  }

  /** Whether the next stop is reviewed even if no file changes before it. */
  get due(): boolean {
    return this.#due;
  }

  /** Has the next stop reviewed, whatever changes. */
  requireReview(): void {
    this.#due = true;
  }

  /** An attempt's task is fixed, so words that come during one hand its work on to the next. */
  async userSaid(text: string): Promise<void> {
    this.#said.push(text.trim() || "(an image)");
    if (!this.#open) return;
    this.#due ||= !await this.#open.unchanged();
    await this.#close("cancelled", "the user added to the task, and the next attempt took over");
  }

  /** Opens an attempt unless one is open. Throws if it cannot. */
  open(context: HostContext): Promise<void> {
    return this.#opening ??= this.#start(context).catch((error) => {
      this.#opening = undefined;
      throw error;
    });
  }

  recordTurn(turn: Turn): void {
    if (this.#open) this.#open.supervisor.recordTurn(turn);
    else this.#turns.push(turn);
  }

  async takeCorrection(): Promise<string | undefined> {
    return await this.#open?.supervisor.takeCorrection();
  }

  /** The Worker has stopped by itself. Returns what it must do next, if anything. */
  async workerStopped(signal: AbortSignal | undefined): Promise<string | undefined> {
    if (!this.#open) return undefined;
    const { supervisor, unchanged } = this.#open;
    if (!this.#due && await unchanged()) {
      await this.#close("cancelled", "no file was changed, so nothing was reviewed");
      this.#display.nothingChanged();
      return undefined;
    }
    this.#due = true;
    const interrupt = (): unknown => supervisor.end("cancelled", "it was interrupted");
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    this.#display.reviewing(true);
    const next = await supervisor.workerStopped();
    this.#display.reviewing(false);
    signal?.removeEventListener("abort", interrupt);
    if (next.action === "continue") return next.message;
    await this.end("incomplete", next.summary.reason);
    return undefined;
  }

  /** The run is over: an attempt that has no status yet gets this one. Shows how it ended. */
  async end(status: "cancelled" | "incomplete", reason: string): Promise<void> {
    await this.#opening?.catch(() => {});
    const result = await this.#close(status, reason);
    this.#due = false;
    this.#turns = [];
    if (result) this.#display.ended(result);
  }

  async #close(
    status: "cancelled" | "incomplete",
    reason: string,
  ): Promise<Summary & { task_id: string } | undefined> {
    const open = this.#open;
    this.#open = this.#opening = undefined;
    return open && { ...await open.supervisor.end(status, reason), task_id: open.taskId };
  }

  async #start(context: HostContext): Promise<void> {
    const env = this.#env;
    this.#text = this.#said.join("\n\nThen:\n") || this.#text;
    const { task, attempt, model } = await this.#session.claim(context, this.#text);
    this.#said = [];
    const supervisor = await hostAttempt({ task, attempt }, {
      env,
      openAgents: this.#session.openAgents,
      workerModel: model,
      onEvent: (event) => this.#display.event(event),
      onStop: () => context.abort(),
    });
    this.#open = { supervisor, taskId: task.id, unchanged: await watchForChange(task, env) };
    this.#display.began();
    for (const turn of this.#turns.splice(0)) supervisor.recordTurn(turn);
  }
}
