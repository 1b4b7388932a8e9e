// Hands a claimed attempt to a process of its own, with no moment in which it has no live owner.
import process from "node:process";
import type { Readable } from "node:stream";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { startDetached } from "../../platform/detached.ts";
import { ownerOf } from "../../platform/owner.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import { Task } from "./task.ts";

/** Starts `words`, which must call {@link takeOver}. What it prints goes to `progress.log`. */
export async function handOver(
  { task, attempt }: ClaimedAttempt,
  words: readonly string[],
  env: Env,
): Promise<void> {
  const child = await startDetached(words, { env, log: task.pathOf(attempt, "progress.log") });
  try {
    await task.save({ ...attempt, owner: await ownerOf(child.pid) });
  } finally {
    child.release();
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
