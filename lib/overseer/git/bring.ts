// Brings a change from one work tree into another: all of it, or none. The user's index is not touched.
import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError, messageOf } from "../../base/errors.ts";
import { withScratch } from "../../platform/scratch.ts";
import { git, gitMaybe } from "./git.ts";
import { type Conflict, type Merge, type MergeTrees, mergeTrees } from "./merge.ts";
import { gitRecords, type Shadow, withIndex } from "./private_git.ts";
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
async function updated(shadow: Shadow, from: string, updates: Merge["updates"]): Promise<string> {
  const index = join(shadow.dir, "index.updated");
  const own = withIndex(shadow.own, index);
  const removal = `0 ${"0".repeat(from.length)}`;
  await git(["read-tree", from], own);
  await enter([...updates].map(([path, entry]) => [path, entry ?? removal]), own);
  return git(["write-tree"], own).finally(() => rm(index, { force: true }));
}

/** Before it writes any file, git checks that each is still as `from` has it. */
async function checkOut({ own }: Shadow, from: string, to: string): Promise<void> {
  await gitMaybe(["update-index", "-q", "--refresh"], own);
  await git(["read-tree", "-m", "-u", from, to], own);
}

/** Puts back the files that were already written, and leaves any that somebody else has edited. */
async function undo(target: Workspace, before: string, after: string): Promise<void> {
  const { shadow } = target;
  const now = await target.currentTree();
  const { updates } = await mergeTrees(shadow, { ours: now, base: after, theirs: before });
  await checkOut(shadow, now, await updated(shadow, now, updates));
}

/** Git only warns of a file that it cannot remove, so the files are read again afterwards. */
async function write(target: Workspace, before: string, after: string): Promise<void> {
  const { shadow } = target;
  const differing = (from: string, to: string): Promise<string[]> =>
    gitRecords(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=D", from, to], shadow.own);
  try {
    await checkOut(shadow, before, after);
    const left = new Set(await differing(await target.currentTree(), after));
    const kept = (await differing(before, after)).find((path) => left.has(path));
    if (kept) throw new Error(`${kept} cannot be removed`);
  } catch (error) {
    const state = await undo(target, before, after).then(
      () => "Your files are as they were",
      () => 'Some files may have been written: "git status" shows them',
    );
    const message = `the work cannot be written to ${target.root}: ${messageOf(error)}. ${state}`;
    throw new CountersignError("failed", "not_written", message, { root: target.root });
  }
}

/** Merges a change into the files of a work tree, unless any part of it conflicts. */
export function bringChange({ source, trees, cwd, env, dryRun }: Bringing): Promise<Brought> {
  return withScratch("apply", async (stateDir) => {
    const target = await Workspace.open({ cwd, env, stateDir });
    const { root, shadow } = target;
    const ours = await target.currentTree();
    const borrowed = join(source.shadow.dir, "objects");
    await appendFile(join(shadow.dir, "objects", "info", "alternates"), `${borrowed}\n`);

    const { updates, conflicts } = await mergeTrees(shadow, { ...trees, ours });
    if (conflicts.length > 0) return { root, tree: ours, changes: [], conflicts };
    const tree = await updated(shadow, ours, updates);
    const changes = await target.changes(ours, tree);
    if (!dryRun && tree !== ours) await write(target, ours, tree);
    return { root, tree, changes, conflicts };
  });
}
