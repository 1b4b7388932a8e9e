// The port through which an agent serves as a Worker.
import type { Turn } from "../observers/trajectory.ts";

/** The code of the error of a Worker whose Session is gone. The next one starts a new Session. */
export const SESSION_LOST = "session_lost";

/** What a Worker has spent since it last said so. */
export interface WorkerUsage {
  costUsd: number;
  /** Tokens whose price is not known. They are no part of `costUsd`. */
  unpricedTokens?: number;
}

/** What a Worker needs. */
export interface WorkerOptions {
  cwd: string;
  /** The user's own folder, when `cwd` is in a worktree that was made from it. */
  origin?: string;
  /** What the preflight gave. Undefined leaves the choice to the agent. */
  model: string | undefined;
  /** An existing folder for its Session. A later Worker with the same one continues that Session. */
  stateDir: string;
  /** Ends the Worker and the tool that it is running. */
  signal: AbortSignal;
  /** A tool has started. `subject` is its path or raw command: for the user, never an Observer. */
  onTool(name: string, subject: string): void;
  onTurn(turn: Turn): void;
  onUsage(usage: WorkerUsage): void;
  /** Something that the user should know, and that does not stop the Worker. */
  onWarning(message: string): void;
  /**
   * Gives the next correction, if there is one. Whoever takes one must deliver it. An agent that
   * cannot do so while it runs never asks, and the Supervisor sends it when the Worker stops.
   */
  takeCorrection?(): Promise<string | undefined>;
}

/** An agent that is doing a task. */
export interface Worker {
  /** Whether its Session has had a prompt before, so that it knows the task. */
  readonly resumed: boolean;
  /** Resolves when the Worker has come to a normal end. Throws on any other. */
  prompt(text: string): Promise<void>;
  /** Ends its processes. Never throws. */
  close(): Promise<void>;
}

/** An agent that can be a Worker. */
export interface WorkerAgent {
  /** The name that `--worker` takes. */
  readonly name: string;
  /**
   * Checks the program, the model and its credentials, and sends no prompt. Throws what is wrong.
   * Returns `model`, else the agent's default if it tells.
   */
  preflight(needs: { cwd: string; model?: string }): Promise<string | undefined>;
  /** Starts it with the user's own configuration and tools. */
  start(options: WorkerOptions): Promise<Worker>;
}
