// All that can fail before a Worker's first prompt.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { killMarked } from "../../process/marked.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../review/subject.ts";
import { requireOutside } from "../supervisor/start.ts";
import { preflight } from "../../agents/pi/preflight.ts";
import type { Pi } from "../../agents/pi/process.ts";
import { commitOf, gitRoot } from "../../workspace/git.ts";
import { addWorktree } from "../../workspace/worktree.ts";
import { markOf } from "./control.ts";
import { type AttemptRecord, Task, tasksFolder } from "./task.ts";

/** A task as it is asked for. */
export interface TaskRequest {
  /** `delegate`, or the name of the host that runs the Worker itself. */
  host: string;
  text: string;
  cwd: string;
  pi: Pi;
  profile?: string;
  model?: string;
  verify?: string;
  verifyTimeoutSeconds?: number;
  timeoutSeconds?: number;
  worktree?: boolean;
}

/** An attempt that this process has claimed. */
export interface ClaimedAttempt {
  task: Task;
  attempt: AttemptRecord;
}

async function existingFolder(cwd: string): Promise<string> {
  if ((await stat(cwd).catch(() => undefined))?.isDirectory()) return realpath(cwd);
  throw new CountersignError("invalid", "no_such_folder", `there is no folder ${cwd}`, { cwd });
}

function requireText(text: string): void {
  if (text.trim()) return;
  throw new CountersignError("invalid", "usage", "the text is empty: say what the Worker is to do");
}

/** Resolves the Profile for a new task, and checks that `cwd` can be overseen. */
export async function snapshotFor(
  id: string,
  { cwd, env, worktree }: { cwd: string; env: Env; worktree?: boolean },
): Promise<Snapshot> {
  const { resolveProfile } = await import("../../roles/resolve.ts");
  // A worktree holds HEAD. With no commit at all, `addWorktree` says so.
  const commit = worktree && await gitRoot({ cwd, env }) && await commitOf("HEAD", { cwd, env });
  const snapshot = await resolveProfile(id, { cwd, env, commit: commit ? "HEAD" : undefined });
  const root = await gitRoot({ cwd, env });
  if (!worktree) await requireOutside(root, tasksFolder(env));
  return snapshot;
}

/** Checks the Profile, git, Pi and the models, and only then makes the task. No model is called. */
export async function prepareTask(request: TaskRequest): Promise<ClaimedAttempt> {
  const { host, text, pi, profile, worktree } = request;
  const { env } = pi;
  requireText(text);
  const cwd = await existingFolder(request.cwd);
  const snapshot = profile ? await snapshotFor(profile, { cwd, env, worktree }) : undefined;
  const workerCwd = host === "delegate" ? cwd : undefined;
  const model = await preflight(pi, { model: request.model, workerCwd, snapshot });
  return Task.create({ env, text, snapshot }, async ({ id, dir }) => {
    const place = worktree
      ? await addWorktree({ cwd, env, path: join(dir, "worktree"), branch: `delegate/${id}` })
      : { cwd, branch: null };
    return {
      host,
      cwd: place.cwd,
      branch: place.branch,
      profile: snapshot?.profile.id ?? null,
      model: model ?? null,
      pi: pi.command,
      verify: request.verify ?? null,
      verify_timeout_seconds: request.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
      timeout_seconds: request.timeoutSeconds ?? null,
    };
  });
}

/** The same checks for a task's next attempt, under its frozen snapshot. */
export async function prepareFollow(
  { host, id, text, env }: { host: string; id: string; text: string; env: Env },
): Promise<ClaimedAttempt> {
  requireText(text);
  const task = await Task.open(env, id);
  const { pi, model, cwd } = task.record;
  if (task.record.host !== host) {
    const message = `task ${id} was started by "${task.record.host}": follow it up there`;
    throw new CountersignError("refused", "other_host", message, { host: task.record.host });
  }
  await existingFolder(cwd);
  await preflight({ command: pi, env }, {
    model: model ?? undefined,
    workerCwd: host === "delegate" ? cwd : undefined,
    snapshot: await task.snapshot(),
  });
  const attempt = await task.claim(text);
  await killMarked(markOf(task, await task.attempt(attempt.attempt - 1)));
  return { task, attempt };
}
