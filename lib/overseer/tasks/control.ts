// Waiting for an attempt and stopping it, from any process.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "../../base/errors.ts";
import { killMarked } from "../../platform/marked.ts";
import { killOwner } from "../../platform/owner.ts";
import type { AttemptRecord, Task } from "./task.ts";

const POLL_MS = 100;
/** How long an attempt has to end once it is asked to. */
const STOP_MS = 30_000;

/** The variable that every process of an attempt inherits. */
export function markOf(task: Task, { attempt }: AttemptRecord): string {
  return `COUNTERSIGN_TASK_${task.id.replace(/\W/g, "_")}_${attempt}`;
}

/** Calls `onStop` when another process asks this attempt to stop. Returns how to stop listening. */
export function onStopRequest(task: Task, attempt: AttemptRecord, onStop: () => void): () => void {
  const timer = setInterval(() => existsSync(task.pathOf(attempt, "stop")) && onStop(), POLL_MS);
  return () => clearInterval(timer);
}

/** Waits until an attempt is not running, or `limitMs` have passed, and gives it as it then is. */
export async function waitFor(
  task: Task,
  { attempt }: AttemptRecord,
  limitMs = Infinity,
): Promise<AttemptRecord> {
  for (const deadline = performance.now() + limitMs;; await sleep(POLL_MS)) {
    const record = await task.attempt(attempt);
    if (record.state !== "running" || performance.now() > deadline) return record;
  }
}

/**
 * Stops the latest attempt and every process of it, also those that a crash left. It is asked
 * through a file, as a signal could reach a stranger that has since been given its process id.
 */
export async function stopTask(task: Task): Promise<AttemptRecord> {
  let attempt = await task.attempt();
  if (attempt.state === "running") {
    await writeFile(task.pathOf(attempt, "stop"), "", { mode: 0o600 });
    attempt = await waitFor(task, attempt, STOP_MS);
  }
  if (attempt.state === "running") {
    const { pid } = attempt.owner;
    if (task.record.host !== "delegate" || !await killOwner(attempt.owner)) {
      const message = `task ${task.id} does not answer: end its process, ${pid}, yourself`;
      throw new CountersignError("failed", "not_stopped", message, { pid });
    }
    attempt = await waitFor(task, attempt);
  }
  await killMarked(markOf(task, attempt));
  return attempt;
}
