// All that can fail before a Worker's first prompt.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { killMarked } from "../../process/marked.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../review/subject.ts";
import { requireOutside } from "../supervisor/start.ts";
import { modelUses } from "../observers/agent.ts";
import { commitOf, gitRoot } from "../../workspace/git.ts";
import { addWorktree } from "../../workspace/worktree.ts";
import { agentsOf, type OpenAgents } from "./agents.ts";
import { markOf } from "./control.ts";
import { type AttemptRecord, observerModelOf, Task, tasksFolder } from "./task.ts";

/** A task as it is asked for. */
export interface TaskRequest {
  /** `delegate`, or the name of the host that runs the Worker itself. */
  host: string;
  text: string;
  cwd: string;
  env: Env;
  openAgents: OpenAgents;
  /** The agents, by name. Observers run on the Worker's agent unless another is named. */
  worker?: string;
  observer?: string;
  /** The program that `--pi` names: a name on the PATH, or an absolute path. */
  pi?: string;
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

/** Checks the Profile, git, the agents and the models, and only then makes the task. No model is called. */
export async function prepareTask(request: TaskRequest): Promise<ClaimedAttempt> {
  const { host, text, env, pi, profile, worktree } = request;
  requireText(text);
  const cwd = await existingFolder(request.cwd);
  const snapshot = profile ? await snapshotFor(profile, { cwd, env, worktree }) : undefined;
  const agents = request.openAgents({ env, pi });
  const worker = host === "delegate" ? agents.worker(request.worker) : undefined;
  const observer = agents.observer(request.observer ?? worker?.name);
  const model = worker ? await worker.preflight({ cwd, model: request.model }) : request.model;
  // One agent's model means nothing to another.
  const sharedModel = !worker || worker.name === observer.name ? model : undefined;
  const observerModel = snapshot && await observer.preflight(modelUses(snapshot), sharedModel);
  return Task.create({ env, text, snapshot }, async ({ id, dir }) => {
    const place = worktree
      ? await addWorktree({ cwd, env, path: join(dir, "worktree"), branch: `delegate/${id}` })
      : { cwd, branch: null };
    return {
      host,
      cwd: place.cwd,
      branch: place.branch,
      origin: worktree ? cwd : undefined,
      profile: snapshot?.profile.id ?? null,
      model: model ?? (worker ? null : observerModel ?? null),
      pi: pi ?? "pi",
      worker: worker?.name,
      observer: observer.name,
      observer_model: observerModel ?? null,
      verify: request.verify ?? null,
      verify_timeout_seconds: request.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
      timeout_seconds: request.timeoutSeconds ?? null,
    };
  });
}

/** The same checks for a task's next attempt, under its frozen snapshot. */
export async function prepareFollow(
  { host, id, text, env, openAgents }: Pick<TaskRequest, "host" | "text" | "env" | "openAgents"> & {
    id: string;
  },
): Promise<ClaimedAttempt> {
  requireText(text);
  const task = await Task.open(env, id);
  const { model, cwd } = task.record;
  if (task.record.host !== host) {
    const message = `task ${id} was started by "${task.record.host}": follow it up there`;
    throw new CountersignError("refused", "other_host", message, { host: task.record.host });
  }
  await existingFolder(cwd);
  const agents = agentsOf(task, openAgents, env);
  const snapshot = await task.snapshot();
  if (host === "delegate") await agents.worker().preflight({ cwd, model: model ?? undefined });
  if (snapshot) {
    await agents.observer().preflight(modelUses(snapshot), observerModelOf(task.record));
  }
  const attempt = await task.claim(text);
  await killMarked(markOf(task, await task.attempt(attempt.attempt - 1)));
  return { task, attempt };
}
