// A task's work: the files from which it began, and those that it has come to.
import { existsSync } from "node:fs";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { checkoutsAt } from "../git/checkouts.ts";
import { git } from "../git/git.ts";
import { Workspace } from "../git/workspace.ts";
import { baseShape } from "../records/shapes.ts";
import { readRecord, recordText } from "../records/stored.ts";
import { readSummary } from "../records/upgrade.ts";
import { somePaths } from "../review/pass_conditions.ts";
import type { Base } from "../git/base.ts";
import { pathsOf } from "../review/subject.ts";
import type { Task, TaskRecord } from "./task.ts";

const WORK_FILE = "work.json";

/** `work.json`. Only `delegate` writes one, and its first release did not. */
interface WorkRecord {
  /** Whether a Worker has been started. */
  began: boolean;
  /** The files after setup. Absent outside git. */
  start_tree?: string;
  /** The files when an attempt last ended. */
  end?: { attempt: number; tree: string };
}

/** Two trees of a workspace, between which a task's work lies. */
export interface Work {
  workspace: Workspace;
  from: string;
  to: string;
  /** The files that the latest attempt's verdict is about, if that is known. */
  judged: string | undefined;
}

function readWork(task: Task): Promise<WorkRecord | undefined> {
  return readRecord(task.store, WORK_FILE);
}

/** The git tree that the task's first Worker found, if it was kept. */
export async function startTreeOf(task: Task): Promise<string | undefined> {
  return (await readWork(task))?.start_tree;
}

function saveWork(store: Store, record: WorkRecord): Promise<void> {
  return store.replace(WORK_FILE, recordText(record));
}

function workspaceOf(task: Task, env: Env, signal?: AbortSignal): Promise<Workspace> {
  return Workspace.open({ cwd: task.record.cwd, stateDir: task.dir, env, signal });
}

/** Marks a new task of `delegate` as one in which no Worker has been yet. */
export async function noteNoWork(dir: string, { host }: TaskRecord): Promise<void> {
  if (host === "delegate") await saveWork(fileStore(dir), { began: false });
}

/** Files that setup leaves are in the base of the diff, so nobody would review or apply them. */
async function setupWarning(workspace: Workspace, tree: string): Promise<string | undefined> {
  const left = pathsOf(await workspace.changes(await workspace.treeOf("HEAD"), tree));
  if (left.length === 0) return undefined;
  return `setup changed files that git does not ignore, and they are no part of the work: ` +
    somePaths(left);
}

/** Keeps the files as the first Worker finds them. Git is not required. */
export async function noteStart(
  task: Task,
  { env, signal }: { env: Env; signal: AbortSignal },
  warn: (message: string) => void,
): Promise<void> {
  if ((await readWork(task))?.began !== false) return;
  const workspace = await workspaceOf(task, env, signal).catch(() => undefined);
  // A work tree that holds the task's own folder, as a home under git does, cannot be kept in it.
  const isApart = workspace && pathInside(workspace.root, task.dir) === undefined;
  const tree = isApart ? await workspace.currentTree().catch(() => undefined) : undefined;
  signal.throwIfAborted();
  await saveWork(task.store, { began: true, start_tree: tree });
  if (!workspace || !tree || task.record.branch === null) return;
  const warning = await setupWarning(workspace, tree);
  if (warning) warn(warning);
}

/** Keeps the files as an attempt leaves them. If that fails, the attempt's outcome stands. */
export async function noteEnd(task: Task, attempt: number, env: Env): Promise<void> {
  try {
    const record = await readWork(task);
    if (!record?.start_tree) return;
    const tree = await (await workspaceOf(task, env)).currentTree();
    await saveWork(task.store, { ...record, end: { attempt, tree } });
  } catch {
    // The work is then read from the files as they are when it is asked for.
  }
}

/** The folder that a task's worktree was made from, if that can still be told. */
export async function originOf({ record }: Task, env: Env): Promise<string | undefined> {
  return record.origin ?? (await checkoutsAt({ cwd: record.cwd, env })).elsewhere[0];
}

function unknownWork(task: Task, why: string): CountersignError {
  const message = `the work of task ${task.id} cannot be read: ${why}`;
  return new CountersignError("failed", "unknown_work", message, { task_id: task.id });
}

/** The first release kept no start for a task with no oversight, but a branch remembers its own. */
async function startOfBranch(task: Task, workspace: Workspace): Promise<string> {
  const { branch } = task.record;
  const log = ["log", "--walk-reflogs", "--format=%H", `refs/heads/${branch}`, "--"];
  const commit = branch && (await git(log, workspace.privateGit.user)).split("\n").at(-1);
  if (commit) return workspace.treeOf(commit);
  throw unknownWork(task, 'its start was not recorded. "git diff" shows what is uncommitted');
}

/**
 * The work in a worktree is its files as they are now. In the user's own folder, where others go on
 * editing, it is the files as the last attempt left them.
 */
export async function workOf(task: Task, env: Env): Promise<Work> {
  const { cwd, origin, branch } = task.record;
  const folder = [cwd, origin].find((path) => path && existsSync(path));
  if (!folder) throw unknownWork(task, `its folder ${cwd} is gone`);
  const workspace = await Workspace.open({ cwd: folder, stateDir: task.dir, env });

  const record = await readWork(task);
  const { attempt, state } = await task.attempt();
  const summary = await readSummary(task.oversight, attempt);
  const left = record?.end?.attempt === attempt ? record.end.tree : undefined;
  const judged = state === "completed" ? summary?.tree ?? left : undefined;

  const last = left ?? judged;
  const isLive = folder === cwd && (branch !== null || !last);
  const to = isLive ? await workspace.currentTree() : last;
  if (!to) throw unknownWork(task, `its folder ${cwd} is gone`);
  if (record?.began === false) return { workspace, from: to, to, judged };

  const base = await readRecord<Base>(task.oversight, "base.json", baseShape);
  const from = base?.tree ?? record?.start_tree ?? await startOfBranch(task, workspace);
  return { workspace, from, to, judged };
}
