import { mkdir, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { commitOf, git, gitRoot } from "./git.ts";

/** What {@link addWorktree} needs. */
export interface WorktreeOptions {
  /** Any folder in the user's work tree. */
  cwd: string;
  /** Where the new worktree goes: a folder that is empty or not there yet. */
  path: string;
  /** The branch to make. One that exists is an error, and is never moved. */
  branch: string;
  env: Env;
  signal?: AbortSignal;
}

/** A new worktree. */
export interface Worktree {
  root: string;
  /** The folder in it that stands where `cwd` stood. */
  cwd: string;
  branch: string;
  /** The commit that it starts from. */
  commit: string;
}

/** Checks out HEAD in a new worktree on a new branch. No hook runs. */
export async function addWorktree(
  { cwd, path, branch, env, signal }: WorktreeOptions,
): Promise<Worktree> {
  const options = { cwd, env, signal };
  await gitRoot(options);
  const commit = await commitOf("HEAD", options);
  if (!commit) {
    const message = "--worktree needs a commit to start from: commit first, or leave the flag out";
    throw new CountersignError("failed", "no_commit", message, { cwd });
  }
  const prefix = await git(["rev-parse", "--show-prefix"], options);
  await git(["worktree", "add", "--quiet", "-b", branch, "--", resolve(path), commit], options);
  const root = await realpath(path);
  const inside = resolve(join(root, prefix));
  // A folder with no committed file is not checked out.
  await mkdir(inside, { recursive: true });
  return { root, cwd: inside, branch, commit };
}
