// All that can fail before a Worker's first prompt.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { killMarked } from "../../platform/marked.ts";
import { modelFor } from "../config/settings.ts";
import type { Snapshot } from "../config/snapshot.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../review/verify.ts";
import { requireOutside } from "../records/outside.ts";
import { modelUses } from "../observers/agent.ts";
import { gitRoot } from "../git/git.ts";
import type { SupervisorOptions } from "../supervisor/contract.ts";
import { addWorktree } from "../git/worktree.ts";
import { type Agents, agentsOf, type OpenAgents } from "./agents.ts";
import { definingCommit, namesRules, readTaskProject, type TaskPlace } from "./project.ts";
import { markOf } from "./control.ts";
import { type AttemptRecord, observerModelOf, Task, type TaskRecord, tasksFolder } from "./task.ts";
import { noteNoWork } from "./work.ts";

/** A task as it is asked for. */
export interface TaskRequest
  extends Pick<SupervisorOptions, "rules" | "examine" | "sandbox" | "requireTests" | "mutate"> {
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
  /** The Worker's model. */
  model?: string;
  /** The model for Roles that name none. By default the project file's, else the Worker's. */
  observerModel?: string;
  verify?: string;
  setup?: string;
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

/** Resolves the Profile for a new task, if it has one, and checks that `cwd` can be overseen. */
export async function snapshotFor(
  id: string | null,
  place: TaskPlace,
): Promise<Snapshot | undefined> {
  const { cwd, env, worktree } = place;
  const { resolveProfile } = await import("../config/resolve.ts");
  const commit = await definingCommit(place);
  const snapshot = id === null ? undefined : await resolveProfile(id, { cwd, env, commit });
  const root = await gitRoot({ cwd, env });
  if (!worktree) await requireOutside(root, tasksFolder(env));
  return snapshot;
}

/** A new task, checked but not yet made. */
export interface TaskPlan {
  record: TaskRecord;
  snapshot: Snapshot | undefined;
}

/** Resolves a request against the project file, and checks the Profile and git. No agent is started. */
async function planTask(
  request: Omit<TaskRequest, "text" | "openAgents">,
): Promise<TaskPlan> {
  const { host, env, verify, rules, worktree } = request;
  const place = { cwd: await existingFolder(request.cwd), env, worktree };
  const runsWorker = host === "delegate";
  // `delegate` runs Roles only when it is asked to, whatever the file says.
  const profile = request.profile ?? (runsWorker ? "" : undefined);
  const { file, settings } = await readTaskProject(place, {
    verify,
    rules,
    profile,
    require_tests: request.requireTests,
    mutate: request.mutate,
  });
  const overseen = !runsWorker || settings.profile !== null || namesRules(settings);
  const snapshot = overseen ? await snapshotFor(settings.profile, place) : undefined;
  const worker = runsWorker ? request.worker ?? settings.worker ?? undefined : undefined;
  const observer = request.observer ?? settings.observer ?? worker;
  const record: TaskRecord = {
    host,
    cwd: place.cwd,
    branch: null,
    profile: snapshot?.profile.id ?? null,
    model: request.model ?? null,
    pi: request.pi ?? "pi",
    worker,
    observer,
    observer_model: request.observerModel ?? modelFor(observer ?? host, settings) ?? null,
    verify: verify ?? null,
    setup: request.setup,
    rules,
    examine: request.examine,
    sandbox: request.sandbox,
    require_tests: request.requireTests,
    mutate: request.mutate,
    project: file,
    overseen: overseen && !snapshot ? true : undefined,
    profile_by_path: file && profile === undefined ? true : undefined,
    verify_timeout_seconds: request.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
    timeout_seconds: request.timeoutSeconds ?? null,
  };
  return { record, snapshot };
}

/** Runs the preflights of a plan's agents. Returns its record with their names and models settled. */
async function withAgents({ record, snapshot }: TaskPlan, agents: Agents): Promise<TaskRecord> {
  const worker = record.host === "delegate" ? agents.worker(record.worker) : undefined;
  const observer = agents.observer(record.observer);
  const named = record.model ?? undefined;
  const model = worker ? await worker.preflight({ cwd: record.cwd, model: named }) : named;
  // One agent's model means nothing to another. A host's own model is spelled as the default agent's.
  const isShared = observer.name === (worker ?? agents.observer()).name;
  const fallback = record.observer_model ?? (isShared ? model : undefined);
  const observerModel = snapshot
    ? await observer.preflight(modelUses(snapshot), fallback)
    : fallback;
  return {
    ...record,
    model: model ?? (worker ? null : observerModel ?? null),
    worker: worker?.name,
    observer: observer.name,
    observer_model: observerModel ?? null,
  };
}

/** Checks the Profile, git, the agents and the models, and only then makes the task. No model is called. */
export async function prepareTask(request: TaskRequest): Promise<ClaimedAttempt> {
  const { text, env, pi } = request;
  requireText(text);
  const plan = await planTask(request);
  const record = await withAgents(plan, request.openAgents({ env, pi }));
  return Task.create({ env, text, snapshot: plan.snapshot }, async ({ id, dir }) => {
    await noteNoWork(dir, record);
    if (!request.worktree) return record;
    const origin = record.cwd;
    const path = join(dir, "worktree");
    const { cwd, branch } = await addWorktree({ cwd: origin, env, path, branch: `delegate/${id}` });
    return { ...record, cwd, branch, origin };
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
