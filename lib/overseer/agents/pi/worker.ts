import { existsSync } from "node:fs";
import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Worker, WorkerOptions } from "../../tasks/worker.ts";
import { ANSWERS_CUT, GO_ON, MAX_CONTINUATIONS, workerFailed } from "../endings.ts";
import { INBOX_DIALOG, workerExtension } from "./extensions/source.ts";
import { type Pi, startRpc } from "./process.ts";
import { costOf, type PiMessage } from "./protocol.ts";
import { checkResources, UNTRUSTED_DIALOG, untrustedWarning } from "./trust.ts";
import { turnReader } from "./turns.ts";

/** The Session, in a Worker's state folder. Pi writes it once a prompt has been answered. */
const SESSION_FILE = "session.jsonl";

function requireAnswer(last: PiMessage | undefined): void {
  if (!last || last.stopReason === "aborted") throw workerFailed("the Worker's run was aborted");
  if (last.stopReason !== "error") return;
  throw workerFailed(`the Worker's provider failed: ${last.errorMessage}`);
}

/** Starts a Worker with the user's own configuration, tools and extensions. */
export async function startWorker(pi: Pi, options: WorkerOptions): Promise<Worker> {
  const { cwd, model, stateDir, signal, takeCorrection } = options;
  const session = join(stateDir, SESSION_FILE);
  const resumed = existsSync(session);
  const args = ["--session", session];
  if (model) args.push("--model", model);
  if (takeCorrection) {
    const file = join(stateDir, "worker.mjs");
    await writeFile(file, workerExtension(), { mode: 0o600 });
    args.push("-e", file);
  }
  if (options.origin) args.push(...await checkResources(options.origin, options));
  const readTurn = turnReader(options.onTurn);
  let last: PiMessage | undefined;
  let onSettled = (): void => {};

  const rpc = startRpc(pi, args, {
    cwd,
    signal,
    async onDialog(title) {
      if (title === UNTRUSTED_DIALOG) options.onWarning(untrustedWarning(cwd));
      return title === INBOX_DIALOG ? await takeCorrection?.() : undefined;
    },
    onEvent(event) {
      readTurn(event);
      options.onUsage(costOf(event));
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
    await runOnce(text);
    for (let continued = 0; last?.stopReason === "length"; continued++) {
      if (continued === MAX_CONTINUATIONS) throw workerFailed(ANSWERS_CUT);
      await runOnce(GO_ON);
    }
  }
  async function runOnce(text: string): Promise<void> {
    last = undefined;
    const settled = new Promise<void>((resolve) => onSettled = resolve);
    // At the very start, a slash would run one of Pi's commands.
    const command = { type: "prompt", message: text.replace(/^\//, " /") };
    const { disposition } = await rpc.send<{ disposition: string }>(command);
    if (disposition !== "started") {
      throw workerFailed("one of Pi's extensions swallowed the prompt");
    }
    await rpc.during(settled);
    requireAnswer(last);
  }
  async function close(): Promise<void> {
    await rpc.close();
    // Pi makes the file with the user's umask, and only once a prompt has been answered.
    await chmod(session, 0o600).catch(() => {});
  }
  return { resumed, prompt, close };
}
