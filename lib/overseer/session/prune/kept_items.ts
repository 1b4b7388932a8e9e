// The reviews, tasks and Sessions that are kept on disk, each as something that can be removed.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { removeFolder } from "../../../platform/scratch.ts";
import { renameFile, unlessMissing } from "../../../platform/whole_file.ts";
import { fileStore } from "../../../store/files.ts";
import { gitRoot } from "../../git/git.ts";
import { removeWorktree } from "../../git/worktree_removal.ts";
import { isUnderWay } from "../../records/open_reviews.ts";
import { keptReviews } from "../../records/review_folder.ts";
import { SESSION_FILE, sessionFolder, sessionsFolder } from "../folder.ts";
import { readSession } from "../record.ts";
import { Task } from "../../tasks/task.ts";
import { originOf } from "../../tasks/work.ts";
import { unappliedWork } from "./unapplied.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;

/** One folder that `overseer prune` may remove. */
export interface KeptItem {
  /** A `worktree` is a task that has one. */
  kind: "review" | "task" | "worktree" | "session";
  id: string;
  folder: string;
  /** When it was last used, in milliseconds. */
  usedAt: number;
  isRunning(): Promise<boolean>;
  /** What would be lost with it, if anything. */
  unapplied?(): Promise<string | undefined>;
  /** Returns the branch that it leaves, if any. */
  remove(): Promise<string | void>;
}

/** The bytes of all files in a folder. A link is not followed, and what cannot be read counts as 0. */
export function bytesIn(path: string): number {
  try {
    const info = lstatSync(path);
    if (!info.isDirectory()) return info.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch {
    return 0;
  }
}

/** Renames a folder out of sight first, so that a kill leaves no half of it. Such remains go too. */
async function discard(folder: string): Promise<void> {
  const parent = dirname(folder);
  await unlessMissing(renameFile(folder, join(parent, `.${basename(folder)}.removed`)));
  await removeFolder(join(parent, `.${basename(folder)}.removed`));
  for (const name of readdirSync(parent).filter((name) => /^\..+\.removed$/.test(name))) {
    await removeFolder(join(parent, name)).catch(() => {});
  }
}

/** No process of ours lives between two hooks of a host, so a recent open turn counts as running. */
async function isInTurn(folder: string): Promise<boolean> {
  const { turn } = await readSession(folder);
  return turn !== null && Date.now() - Date.parse(turn.started_at) < DAY_MS;
}

async function removeTask(task: Task, env: Env): Promise<string | void> {
  const { branch } = task.record;
  const origin = branch === null ? undefined : await originOf(task, env);
  // The repository may have been deleted or moved since.
  const root = origin && existsSync(origin) &&
    await gitRoot({ cwd: origin, env }).catch(() => undefined);
  const path = join(await realpath(task.dir), "worktree");
  const isLeft = root && await removeWorktree({ path, branch: branch! }, { cwd: root, env });
  await discard(task.dir);
  if (isLeft) return branch!;
}

async function taskItem(task: Task, env: Env): Promise<KeptItem> {
  const { branch, session } = task.record;
  const { started_at, ended_at } = await task.attempt();
  return {
    kind: branch === null ? "task" : "worktree",
    id: task.id,
    folder: task.dir,
    usedAt: Date.parse(ended_at ?? started_at),
    async isRunning() {
      if ((await task.attempt()).state === "running") return true;
      return session !== undefined && isInTurn(sessionFolder(env, session));
    },
    unapplied: () => unappliedWork(task, env),
    remove: () => removeTask(task, env),
  };
}

async function sessionItem(id: string, env: Env): Promise<KeptItem> {
  const folder = join(sessionsFolder(env), id);
  // This throws for a Session that a later release wrote.
  await readSession(folder);
  return {
    kind: "session",
    id,
    folder,
    usedAt: lstatSync(join(folder, SESSION_FILE)).mtimeMs,
    isRunning: () => isInTurn(folder),
    remove: () => discard(folder),
  };
}

/** All that this release can read. What it cannot read is not known to be its own, and stays. */
export async function keptItems(env: Env): Promise<KeptItem[]> {
  const items: (KeptItem | undefined)[] = (await keptReviews(env)).map(({ dir, record }) => ({
    kind: "review",
    id: basename(dir),
    folder: dir,
    usedAt: Date.parse(record.started_at),
    isRunning: () => isUnderWay(env, basename(dir)),
    remove: () => discard(dir),
  }));
  for (const task of await Task.all(env)) {
    items.push(await taskItem(task, env).catch(() => undefined));
  }
  for (const id of await fileStore(sessionsFolder(env)).list("")) {
    items.push(await sessionItem(id, env).catch(() => undefined));
  }
  return items.filter((item) => item !== undefined);
}
