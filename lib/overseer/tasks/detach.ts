// Hands a claimed attempt to a process of its own, with no moment in which it has no live owner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import process from "node:process";
import type { Readable } from "node:stream";
import type { Env } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { ownerOf } from "../../process/owner.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import { Task } from "./task.ts";

/** Starts `words`, which must call {@link takeOver}. What it prints goes to `progress.log`. */
export async function handOver(
  { task, attempt }: ClaimedAttempt,
  [program, ...args]: readonly string[],
  env: Env,
): Promise<void> {
  const log = openSync(task.pathOf(attempt, "progress.log"), "a", 0o600);
  const options = { env: { ...env }, detached: true, windowsHide: true };
  const child = spawn(program!, args, { ...options, stdio: ["pipe", log, log] });
  await once(child, "spawn");
  closeSync(log);
  try {
    await task.save({ ...attempt, owner: await ownerOf(child.pid!) });
  } finally {
    child.stdin?.on("error", () => {}).end();
    child.unref();
  }
}

/** Waits for {@link handOver} to close `stdin`, and returns the attempt that is now this process's. */
export async function takeOver(env: Env, id: string, stdin: Readable): Promise<ClaimedAttempt> {
  const task = await Task.open(env, id);
  if (!(stdin as { isTTY?: boolean }).isTTY) await stdin.toArray();
  const attempt = await task.attempt();
  if (attempt.state === "running" && attempt.owner.pid === process.pid) return { task, attempt };
  const message = `no attempt of task ${id} was handed to this process: use "delegate follow"`;
  throw new CountersignError("refused", "not_handed_over", message, { task_id: id });
}
