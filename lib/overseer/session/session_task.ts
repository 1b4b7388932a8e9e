// The task of a host's Session: its making, its files and the opening of its attempts.
import type { Env } from "../../base/env.ts";
import { removeFolder } from "../../platform/scratch.ts";
import { ownerOf } from "../../platform/owner.ts";
import { readProjectFile } from "../config/project_file.ts";
import { modelFor, resolveSettings } from "../config/settings.ts";
import { commitOf, gitRoot } from "../git/git.ts";
import { freezeAgain } from "../git/private_git.ts";
import { Workspace } from "../git/workspace.ts";
import { requireOutside } from "../records/outside.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../review/verify.ts";
import type { Supervisor, SupervisorOptions } from "../supervisor/contract.ts";
import type { OpenAgents } from "../tasks/agents.ts";
import { hostAttempt } from "../tasks/hosted.ts";
import { snapshotFor, type TaskPlan } from "../tasks/prepare.ts";
import { type AttemptRecord, Task, type TaskRecord, tasksFolder } from "../tasks/task.ts";
import type { Embedding } from "./embedding.ts";
import type { Host } from "./host.ts";
import type { OpenTurn } from "./record.ts";
import { moveGitState } from "./spare_index.ts";

/** What a Session's task runs with. */
export interface Surroundings {
  env: Env;
  openAgents: OpenAgents;
  hosts: readonly Host[];
  embedding?: Embedding;
}

/** A task as a Session asks for it. */
export interface SessionTaskRequest {
  host: string;
  session: string;
  cwd: string;
  text: string;
  /** The agent may have edited files already, so the base is the last commit. */
  late: boolean;
  /** The folder that may hold the git state of an earlier question. */
  spare: string;
}

/** An attempt that this process oversees. */
export interface OpenAttempt {
  number: number;
  supervisor: Supervisor;
}

/**
 * Checks git, the project file, the Profile and the Observer's name. The project file need not be
 * committed, but one that `baseCommit` has wins over the work tree's.
 */
export async function planSessionTask(
  { host, session, cwd, baseCommit }: Pick<SessionTaskRequest, "host" | "session" | "cwd"> & {
    baseCommit?: string;
  },
  { env, hosts, openAgents, embedding }: Surroundings,
): Promise<TaskPlan> {
  const flags = embedding?.flags ?? {};
  const { profile, verify, rules } = flags;
  await requireOutside(await gitRoot({ cwd, env }), tasksFolder(env));
  const committed = baseCommit && await readProjectFile({ cwd, env, commit: baseCommit });
  const project = committed || await readProjectFile({ cwd, env });
  const settings = resolveSettings(project, { profile, verify, rules });
  const snapshot = await snapshotFor(settings.profile, { cwd, env });
  const usual = hosts.find(({ name }) => name === host)?.observer ?? host;
  const observer = openAgents({ env }).observer(flags.observer ?? settings.observer ?? usual).name;
  const record: TaskRecord = {
    host,
    session,
    cwd,
    branch: null,
    profile: snapshot?.profile.id ?? null,
    overseen: true,
    model: null,
    pi: flags.pi ?? "pi",
    observer,
    observer_model: modelFor(observer, settings) ?? null,
    verify: verify ?? null,
    rules,
    examine: flags.examine,
    project,
    verify_timeout_seconds: flags.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
    timeout_seconds: null,
  };
  return { record, snapshot };
}

/** A task, with its work tree open. */
export class SessionTask {
  readonly task: Task;
  readonly workspace: Workspace;
  readonly around: Surroundings;

  private constructor(task: Task, workspace: Workspace, around: Surroundings) {
    this.task = task;
    this.workspace = workspace;
    this.around = around;
  }

  /** Opens a task that this Session made earlier. */
  static async open(task: Task, around: Surroundings): Promise<SessionTask> {
    const place = { cwd: task.record.cwd, stateDir: task.dir, env: around.env };
    return new SessionTask(task, await Workspace.open(place), around);
  }

  /**
   * Makes a task and opens its first attempt, which freezes the base, the project file and the Roles.
   * The Observer is not tried here: that would hold up every question, and a review reports it.
   */
  static async create(
    { host, session, cwd, text, late, spare }: SessionTaskRequest,
    around: Surroundings,
  ): Promise<{ made: SessionTask; attempt: OpenAttempt }> {
    const { env } = around;
    const root = await gitRoot({ cwd, env });
    const baseCommit = late ? await commitOf("HEAD", { cwd, env }) : undefined;
    const { record, snapshot } = await planSessionTask({ host, session, cwd, baseCommit }, around);
    const { task, attempt } = await Task.create({ env, text, snapshot }, () => record);
    try {
      await moveGitState(spare, task.dir);
      await freezeAgain(task.dir, { cwd: root, env });
      const made = await SessionTask.open(task, around);
      return { made, attempt: await made.#oversee(attempt, { baseCommit }) };
    } catch (error) {
      await removeFolder(task.dir);
      throw error;
    }
  }

  /** Opens the attempt of a turn that has begun. */
  async nextAttempt(text: string, turn: OpenTurn): Promise<OpenAttempt> {
    const start = { startTree: turn.start_tree ?? undefined, earlierTrees: turn.earlier_trees };
    return this.#oversee(await this.task.claim(text), start);
  }

  /** Goes on with an attempt whose process was killed. Its count of revisions is on disk. */
  async takeOver(number: number, turn: OpenTurn): Promise<OpenAttempt> {
    const found = await this.task.attempt(number);
    const attempt: AttemptRecord = {
      ...found,
      state: "running",
      reason: null,
      owner: await ownerOf(),
      ended_at: null,
    };
    await this.task.save(attempt);
    return this.#oversee(attempt, { earlierTrees: turn.earlier_trees });
  }

  /** Removes a task in which nothing happened, and keeps its git state in `spare`. */
  async discard(spare: string): Promise<void> {
    await moveGitState(this.task.dir, spare);
    await removeFolder(this.task.dir);
  }

  async #oversee(
    attempt: AttemptRecord,
    start: Pick<SupervisorOptions, "startTree" | "baseCommit" | "earlierTrees">,
  ): Promise<OpenAttempt> {
    const { env, openAgents, embedding } = this.around;
    const supervisor = await hostAttempt({ task: this.task, attempt }, {
      ...start,
      env,
      openAgents,
      profileByPath: embedding?.flags.profile === undefined,
      workerModel: embedding?.roleModel(),
      onEvent: embedding?.onEvent,
      onStop: embedding?.onStop,
    });
    return { number: attempt.attempt, supervisor };
  }
}
