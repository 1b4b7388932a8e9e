// Brings a change from one work tree into another: all of it, or none. The user's index is not touched.
import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { withScratch } from "../../platform/scratch.ts";
import { git } from "./git.ts";
import { type Conflict, type Merge, type MergeTrees, mergeTrees } from "./merge.ts";
import { type PrivateGit, withIndex } from "./private_git.ts";
import { clearStaged, type SwapError, swapFiles } from "./swap_files.ts";
import { enter } from "./working_tree.ts";
import { type Change, Workspace } from "./workspace.ts";

/** What {@link bringChange} needs. */
export interface Bringing {
  /** The workspace that holds `trees`. */
  source: Workspace;
  trees: Omit<MergeTrees, "ours">;
  /** A folder in the work tree that gets the change. */
  cwd: string;
  env: Env;
  /** Only tell what would happen. */
  dryRun?: boolean;
}

/** What came of it. With a conflict, nothing was written and `changes` is empty. */
export interface Brought {
  root: string;
  /** The files afterwards. */
  tree: string;
  changes: Change[];
  conflicts: Conflict[];
}

/** The tree `from` with some files replaced or removed. */
async function updated(
  privateGit: PrivateGit,
  from: string,
  updates: Merge["updates"],
): Promise<string> {
  const index = join(privateGit.dir, "index.updated");
  const own = withIndex(privateGit.own, index);
  const removal = `0 ${"0".repeat(from.length)}`;
  await git(["read-tree", from], own);
  await enter([...updates].map(([path, entry]) => [path, entry ?? removal]), own);
  return git(["write-tree"], own).finally(() => rm(index, { force: true }));
}

/** Says that the files are as they were only if none was touched, or after comparing them. */
async function notWritten(target: Workspace, before: string, error: SwapError): Promise<never> {
  const isAsBefore = !error.isTouched || await target.currentTree().catch(() => "") === before;
  const state = isAsBefore
    ? "Your files are as they were"
    : 'Some files have the work already: "git status" shows them, and another apply brings the rest';
  const message = `the work cannot be written to ${target.root}: ${error.message}. ${state}`;
  throw new CountersignError("failed", "not_written", message, { root: target.root });
}

/** Merges a change into the files of a work tree, unless any part of it conflicts. */
export function bringChange({ source, trees, cwd, env, dryRun }: Bringing): Promise<Brought> {
  return withScratch("apply", async (stateDir) => {
    const target = await Workspace.open({ cwd, env, stateDir });
    const { root, privateGit } = target;
    if (!dryRun) await clearStaged(privateGit);
    const ours = await target.currentTree();
    const borrowed = join(source.privateGit.dir, "objects");
    await appendFile(join(privateGit.dir, "objects", "info", "alternates"), `${borrowed}\n`);

    const { updates, conflicts } = await mergeTrees(privateGit, { ...trees, ours });
    if (conflicts.length > 0) return { root, tree: ours, changes: [], conflicts };
    const tree = await updated(privateGit, ours, updates);
    const changes = await target.changes(ours, tree);
    if (!dryRun && tree !== ours) {
      await swapFiles(privateGit, { before: ours, after: tree, updates })
        .catch((error) => notWritten(target, ours, error));
    }
    return { root, tree, changes, conflicts };
  });
}
