import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import type { Env } from "../../base/env.ts";
import { type Change, listChanges } from "./changes.ts";
import { commitTree, stagedTree } from "./commit_tree.ts";
import { encryptedIn } from "./encrypted.ts";
import { commitOf } from "./git.ts";
import { type Hidden, listHidden } from "./hidden.ts";
import { applicablePatch, type ComparedTrees, type Diff, writeDiff } from "./patch.ts";
import { openPrivateGit, type PrivateGit } from "./private_git.ts";
import { shelve } from "./object_store.ts";
import { WorkingTree } from "./working_tree.ts";

export type { Change, Diff, Hidden };

/** What {@link Workspace.open} needs. */
export interface WorkspaceOptions {
  /** Any folder in a git work tree. */
  cwd: string;
  /** Holds the private index and objects, under `git/`. One for each work tree and task. */
  stateDir: string;
  env: Env;
  /** Stops every git command of this workspace, now and later. */
  signal?: AbortSignal;
}

const EXCERPT_BYTES = 128 * 1024;

/**
 * A git work tree, seen as trees and the differences between them. It writes only in its state
 * folder. A git error is thrown, never read as "no change". `from` and `to` are always trees from
 * {@link currentTree} or {@link treeOf}, and every path starts at {@link root}.
 */
export class Workspace {
  /** The top folder of the work tree. */
  readonly root: string;
  /**
   * A digest of the ignore rules from outside the work tree, frozen when the state folder was made.
   * Equal trees from two state folders mean equal files only if this is equal too.
   */
  readonly excludes: string;
  /** The private git directory, for code that reads these trees itself. */
  readonly privateGit: PrivateGit;
  readonly #workingTree: WorkingTree;
  #compared: ComparedTrees | undefined;

  private constructor(privateGit: PrivateGit) {
    this.root = privateGit.user.cwd;
    this.excludes = privateGit.excludes;
    this.privateGit = privateGit;
    this.#workingTree = new WorkingTree(privateGit);
  }

  /** Opens the work tree that holds `cwd`. Throws `not_a_work_tree`, `git_missing` or `git_too_old`. */
  static async open(options: WorkspaceOptions): Promise<Workspace> {
    return new Workspace(await openPrivateGit(options));
  }

  /** The commit that is checked out, if there is one yet. */
  head(): Promise<string | undefined> {
    return commitOf("HEAD", this.privateGit.user);
  }

  /** The id of the work tree as it is now. Calls may overlap, also between processes. */
  currentTree(): Promise<string> {
    return this.#workingTree.take();
  }

  /** The tree of a clean checkout of `commit`. */
  treeOf(commit: string): Promise<string> {
    return commitTree(this.privateGit, commit);
  }

  /** The tree of what is staged in the index file `index`. */
  staged(index: string): Promise<string> {
    return stagedTree(this.privateGit, index);
  }

  /** The files that differ. */
  async changes(from: string, to: string): Promise<Change[]> {
    return structuredClone((await this.#compare(from, to)).changes);
  }

  /**
   * The diff, less secret files' contents, in constant memory: whole in `file` if that is given,
   * and as an excerpt of at most `maxBytes` (128 KiB).
   */
  async diff(
    from: string,
    to: string,
    { file, maxBytes = EXCERPT_BYTES }: { file?: string; maxBytes?: number } = {},
  ): Promise<Diff> {
    const path = file ?? join(this.privateGit.dir, `diff.${newId()}`);
    try {
      const changes = await this.changes(from, to);
      return await writeDiff(this.privateGit, { from, to, changes }, path, maxBytes);
    } finally {
      if (!file) await rm(path, { force: true });
    }
  }

  /** A patch for `git apply`, with binary files, and the secret files that it leaves out. */
  async patch(from: string, to: string): Promise<{ bytes: Uint8Array; omitted: string[] }> {
    const trees = await this.#compare(from, to);
    const omitted = trees.changes.filter(({ secret }) => secret).map(({ path }) => path);
    return { bytes: await applicablePatch(this.privateGit, trees), omitted };
  }

  /** The files that `from` has encrypted in commits: secret, changed or not, whatever their names. */
  encrypted(from: string): Promise<string[]> {
    return encryptedIn(this.privateGit, from);
  }

  /**
   * What the latest tree leaves out by ignore rules that `from` does not hold: new lines in a
   * `.gitignore`, and personal rules. Show it with a diff, which cannot.
   */
  hidden(from: string): Promise<Hidden[]> {
    return listHidden(this.privateGit, from);
  }

  /**
   * Makes the state folder small once the work is over: what stays follows the change, and is
   * stored once for all folders under `home`. The folder can still be opened.
   */
  shelve(home: string): Promise<void> {
    return shelve(this.privateGit, home);
  }

  async #compare(from: string, to: string): Promise<ComparedTrees> {
    if (this.#compared?.from === from && this.#compared.to === to) return this.#compared;
    const compared = { from, to, changes: await listChanges(this.privateGit, from, to) };
    this.#compared = compared;
    return compared;
  }
}
