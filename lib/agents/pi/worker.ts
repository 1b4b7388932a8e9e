import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CountersignError } from "../../core/errors.ts";
import type { Turn } from "../../overseer/supervisor/trajectory.ts";
import { INBOX_DIALOG, workerExtension } from "./extensions/source.ts";
import { type Pi, startRpc } from "./process.ts";
import { costOf, type PiMessage } from "./protocol.ts";
import { turnReader } from "./turns.ts";

/** The Session, in a Worker's state folder. Pi writes it once a prompt has been answered. */
export const SESSION_FILE = "session.jsonl";

/** What a Worker needs. */
export interface WorkerOptions {
  cwd: string;
  /** Exactly `provider/model`. */
  model: string;
  /** An existing folder for its Session. A later Worker with the same one continues that Session. */
  stateDir: string;
  /** Ends the Worker and the tool that it is running. */
  signal: AbortSignal;
  /** A tool has started. `subject` is its path or raw command: for the user, never an Observer. */
  onTool(name: string, subject: string): void;
  onTurn(turn: Turn): void;
  onCost(usd: number): void;
  /** Asked before each model call, which waits for it. Without it no extension is loaded. */
  takeCorrection?(): Promise<string | undefined>;
}

/** A Pi that does a task. */
export interface Worker {
  /** Resolves when the Worker has stopped. Throws `worker_failed` or `pi_failed`. */
  prompt(text: string): Promise<void>;
  /** Never throws. */
  close(): Promise<void>;
}

/** Starts a Worker with the user's own configuration, tools and extensions. */
export async function startWorker(pi: Pi, options: WorkerOptions): Promise<Worker> {
  const { cwd, model, stateDir, signal, takeCorrection } = options;
  const session = join(stateDir, SESSION_FILE);
  const args = ["--model", model, "--session", session];
  if (takeCorrection) {
    const file = join(stateDir, "worker.mjs");
    await writeFile(file, workerExtension(), { mode: 0o600 });
    args.push("-e", file);
  }
  const readTurn = turnReader(options.onTurn);
  let last: PiMessage | undefined;
  let onSettled = (): void => {};

  const rpc = startRpc(pi, args, {
    cwd,
    signal,
    onDialog: async (title) => title === INBOX_DIALOG ? await takeCorrection?.() : undefined,
    onEvent(event) {
      readTurn(event);
      options.onCost(costOf(event));
      if (event.type === "tool_execution_start") {
        const { command, pattern, path } = event.args ?? {};
        options.onTool(event.toolName ?? "", String(command ?? pattern ?? path ?? ""));
      }
      if (event.type === "message_end" && event.message?.role === "assistant") last = event.message;
      // `agent_end` also comes before a retry or a compaction.
      if (event.type === "agent_settled") onSettled();
    },
  });

  async function prompt(text: string): Promise<void> {
    const failed = (why: string): Error => new CountersignError("failed", "worker_failed", why);
    const settled = new Promise<void>((resolve) => onSettled = resolve);
    // At the very start, a slash would run one of Pi's commands.
    const command = { type: "prompt", message: text.replace(/^\//, " /") };
    const { disposition } = await rpc.send<{ disposition: string }>(command);
    if (disposition !== "started") throw failed("one of Pi's extensions swallowed the prompt");
    await rpc.during(settled);
    if (last?.stopReason === "error") {
      throw failed(`the Worker's provider failed: ${last.errorMessage}`);
    }
    if (!last || last.stopReason === "aborted") throw failed("the Worker's run was aborted");
  }
  async function close(): Promise<void> {
    await rpc.close();
    // Pi makes the file with the user's umask, and only once a prompt has been answered.
    await chmod(session, 0o600).catch(() => {});
  }
  return { prompt, close };
}
