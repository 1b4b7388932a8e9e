import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import { commitOf, git, gitMaybe, type GitOptions } from "./git.ts";
import {
  gitPath,
  gitRecords,
  type PrivateGit,
  type RawPath,
  shown,
  withIndex,
} from "./private_git.ts";
import { enter } from "./working_tree.ts";
import { type Entries, entriesOf, GITLINK, submoduleState } from "./tracked.ts";

function inSubmodule({ user }: PrivateGit, cwd: string): GitOptions {
  return { ...user, cwd, gitEnv: { GIT_DIR: join(cwd, ".git") } };
}

/** Copies a submodule's tree into the private git directory, which must not depend on a folder that may go. */
async function borrow(
  privateGit: PrivateGit,
  cwd: string,
  commit: string,
): Promise<string | undefined> {
  if (submoduleState(cwd) !== "checked_out") return undefined;
  const inner = inSubmodule(privateGit, cwd);
  if (!await commitOf(commit, inner)) return undefined;
  const tree = await git(["rev-parse", `${commit}^{tree}`], inner);
  const objects = JSON.stringify(await gitPath("objects", inner));
  await git(["pack-objects", "-q", "--revs", join(privateGit.dir, "objects", "pack", "pack")], {
    ...privateGit.own,
    gitEnv: { ...privateGit.own.gitEnv, GIT_ALTERNATE_OBJECT_DIRECTORIES: objects },
    input: `${tree}\n`,
  });
  return tree;
}

/** The files of a tree and of its submodules, and whether any submodule was opened. */
async function flatten(
  privateGit: PrivateGit,
  tree: string,
  prefix: RawPath,
): Promise<[Entries, boolean]> {
  const entries = entriesOf(
    await gitRecords(["ls-tree", "-r", "-z", tree], privateGit.own),
    prefix,
  );
  let opened = false;
  for (const [path, entry] of [...entries].filter(([, entry]) => entry.startsWith(GITLINK))) {
    const folder = join(privateGit.user.cwd, shown(path));
    const inner = await borrow(privateGit, folder, entry.slice(GITLINK.length + 1));
    if (!inner) continue;
    const [files] = await flatten(privateGit, inner, `${path}/`);
    entries.delete(path);
    files.forEach((file, name) => entries.set(name, file));
    opened = true;
  }
  return [entries, opened];
}

/** A commit's tree in the shape of a snapshot: each submodule that is checked out, as its files. */
export async function commitTree(privateGit: PrivateGit, commit: string): Promise<string> {
  const { user } = privateGit;
  const tree = await git(["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`], user);
  // A partial clone fetches old contents when they are first needed, and only from its own side.
  if (await gitMaybe(["config", "--get-regexp", String.raw`^remote\..*\.promisor$`], user)) {
    await git(["diff", "--shortstat", tree, "HEAD"], user);
  }
  return asSnapshot(privateGit, tree);
}

/** Whether the submodule at `path` is checked out but lacks `commit`, as after a shallow fetch. */
export async function lacksCommit(
  privateGit: PrivateGit,
  path: string,
  commit: string,
): Promise<boolean> {
  const cwd = join(privateGit.user.cwd, path);
  return submoduleState(cwd) === "checked_out" &&
    !await commitOf(commit, inSubmodule(privateGit, cwd));
}

/** The tree that committing the user's index file `index` would make, in the same shape. */
export async function stagedTree(privateGit: PrivateGit, index: string): Promise<string> {
  const records = await gitRecords(["ls-files", "-z", "-s"], withIndex(privateGit.user, index));
  return asSnapshot(privateGit, await writeTree(privateGit, entriesOf(records)));
}

async function asSnapshot(privateGit: PrivateGit, tree: string): Promise<string> {
  const [entries, opened] = await flatten(privateGit, tree, "");
  return opened ? writeTree(privateGit, entries) : tree;
}

async function writeTree(privateGit: PrivateGit, entries: Entries): Promise<string> {
  const index = join(privateGit.dir, `index.${newId()}`);
  try {
    const own = withIndex(privateGit.own, index);
    await enter([...entries], own);
    return await git(["write-tree"], own);
  } finally {
    await rm(index, { force: true });
  }
}
