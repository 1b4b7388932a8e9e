// Brings the work of a task's worktree into the user's own files.
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { sha256 } from "../../base/digest.ts";
import { countersignHome, type Env } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { bringChange, type Brought } from "../git/bring.ts";
import { git, type GitOptions, gitRoot } from "../git/git.ts";
import { appendLog, readLog } from "../records/stored.ts";
import { ignoredWork } from "./ignored_work.ts";
import { outcomeOf, reportOn } from "./report.ts";
import type { Task } from "./task.ts";
import { originOf, type Work, workOf } from "./work.ts";

const APPLIED_LOG = "applied.jsonl";

/** A line of `applied.jsonl`. */
export interface Application {
  at: string;
  /** The worktree's files at that time. */
  tree: string;
  /** The top of the work tree that got them. */
  root: string;
}

/** What {@link applyTask} needs. */
export interface ApplyOptions {
  env: Env;
  /** A folder in the work tree that gets the work. By default, the one where the task began. */
  cwd?: string;
  /** Apply it although it was not accepted, or was edited since. */
  anyway?: boolean;
  dryRun?: boolean;
}

/** What `delegate apply --json` prints. */
export interface Applied extends Brought {
  task_id: string;
  /** Whether the work is now in the user's files. */
  applied: boolean;
  /** Whether those files are, or would be, exactly the worktree's. */
  same_tree: boolean;
  /** Whether the worktree was edited after the task's verdict. */
  edited_since: boolean;
  /** Files in the worktree that were left there, because git ignores them. */
  ignored: string[];
}

/** Each time that a task's work was applied, oldest first. */
export function applicationsOf(task: Task): Promise<Application[]> {
  return readLog(task.store, APPLIED_LOG);
}

async function noteApplied(task: Task, tree: string, root: string): Promise<void> {
  try {
    await appendLog(task.store, APPLIED_LOG, { at: new Date().toISOString(), tree, root });
  } catch (error) {
    const message = `the work is now in ${root}, but that was not recorded: ${messageOf(error)}`;
    throw new CountersignError("failed", "not_recorded", message, { task_id: task.id, root });
  }
}

function refusal(task: Task, code: string, why: string): CountersignError {
  return new CountersignError("refused", code, `nothing was applied: ${why}`, { task_id: task.id });
}

async function requireReady(task: Task, anyway: boolean | undefined): Promise<void> {
  const { id, record: { branch, cwd } } = task;
  if (branch === null) {
    const why = `task ${id} has no worktree, so its work is already in ${cwd}`;
    throw refusal(task, "no_worktree", why);
  }
  const report = await reportOn(task);
  if (report.state === "running") {
    throw refusal(task, "task_running", `task ${id} is still running: wait for it, or stop it`);
  }
  if (anyway || outcomeOf(report) === "done") return;
  const cause = report.headline ?? report.reason ?? "verify failed";
  const why = `the work of task ${id} was not accepted (${cause}). ` +
    'Go on with "delegate follow", or take it as it is with --anyway';
  throw refusal(task, "not_accepted", why);
}

async function repositoryOf(place: GitOptions): Promise<string> {
  return realpath(resolve(place.cwd, await git(["rev-parse", "--git-common-dir"], place)));
}

async function targetOf(task: Task, work: Work, { env, cwd }: ApplyOptions): Promise<string> {
  const folder = cwd ?? await originOf(task, env);
  if (!folder) throw refusal(task, "no_target", "name the folder that gets the work with --cwd");
  const root = await gitRoot({ cwd: folder, env });
  if (
    await repositoryOf({ cwd: root, env }) === await repositoryOf(work.workspace.privateGit.user)
  ) {
    if (!root.startsWith(await realpath(task.dir))) return root;
    throw refusal(task, "no_target", `${root} is the task's own worktree`);
  }
  throw refusal(task, "no_target", `${root} is not in the repository that the task worked in`);
}

/** Merges a task's work into a work tree, whole or not at all. Nothing is staged or committed. */
export async function applyTask(task: Task, options: ApplyOptions): Promise<Applied> {
  const { env, anyway, dryRun } = options;
  await requireReady(task, anyway);
  const work = await workOf(task, env);
  const { workspace: source, from, to, judged } = work;
  const isEdited = judged !== undefined && judged !== to;
  if (isEdited && !anyway) {
    const why = `the worktree of task ${task.id} was edited after its verdict. ` +
      'Have it checked with "delegate follow", or take it as it is with --anyway';
    throw refusal(task, "edited_since", why);
  }
  const root = await targetOf(task, work, options);
  const ignored = await ignoredWork(task, source, root);

  async function bring(): Promise<Brought> {
    const earlier = (await applicationsOf(task)).findLast((each) => each.root === root);
    const trees = { base: from, theirs: to, brought: earlier?.tree };
    const brought = await bringChange({ source, trees, cwd: root, env, dryRun });
    if (!dryRun && brought.conflicts.length === 0) await noteApplied(task, to, root);
    return brought;
  }
  const lock = join(countersignHome(env), `apply-${sha256(root)}`);
  const brought = dryRun ? await bring() : await withLock(lock, bring).catch((error) => {
    if (codeOf(error) !== "busy") throw error;
    throw refusal(task, "busy", `another apply is writing to ${root}: try again when it has ended`);
  });
  return {
    task_id: task.id,
    applied: !dryRun && brought.conflicts.length === 0,
    ...brought,
    same_tree: brought.tree === to,
    edited_since: isEdited,
    ignored,
  };
}
