import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import { commitOf, git, gitMaybe, type GitOptions } from "./git.ts";
import { gitPath, gitRecords, type RawPath, type Shadow, shown, withIndex } from "./private_git.ts";
import { enter } from "./working_tree.ts";
import { type Entries, entriesOf, GITLINK, submoduleState } from "./tracked.ts";

function inSubmodule({ user }: Shadow, cwd: string): GitOptions {
  return { ...user, cwd, gitEnv: { GIT_DIR: join(cwd, ".git") } };
}

/** Copies a submodule's tree into the shadow, which must not depend on a folder that may go. */
async function borrow(shadow: Shadow, cwd: string, commit: string): Promise<string | undefined> {
  if (submoduleState(cwd) !== "checked_out") return undefined;
  const inner = inSubmodule(shadow, cwd);
  if (!await commitOf(commit, inner)) return undefined;
  const tree = await git(["rev-parse", `${commit}^{tree}`], inner);
  const objects = JSON.stringify(await gitPath("objects", inner));
  await git(["pack-objects", "-q", "--revs", join(shadow.dir, "objects", "pack", "pack")], {
    ...shadow.own,
    gitEnv: { ...shadow.own.gitEnv, GIT_ALTERNATE_OBJECT_DIRECTORIES: objects },
    input: `${tree}\n`,
  });
  return tree;
}

/** The files of a tree and of its submodules, and whether any submodule was opened. */
async function flatten(shadow: Shadow, tree: string, prefix: RawPath): Promise<[Entries, boolean]> {
  const entries = entriesOf(await gitRecords(["ls-tree", "-r", "-z", tree], shadow.own), prefix);
  let opened = false;
  for (const [path, entry] of [...entries].filter(([, entry]) => entry.startsWith(GITLINK))) {
    const folder = join(shadow.user.cwd, shown(path));
    const inner = await borrow(shadow, folder, entry.slice(GITLINK.length + 1));
    if (!inner) continue;
    const [files] = await flatten(shadow, inner, `${path}/`);
    entries.delete(path);
    files.forEach((file, name) => entries.set(name, file));
    opened = true;
  }
  return [entries, opened];
}

/** A commit's tree in the shape of a snapshot: each submodule that is checked out, as its files. */
export async function commitTree(shadow: Shadow, commit: string): Promise<string> {
  const { user } = shadow;
  const tree = await git(["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`], user);
  // A partial clone fetches old contents when they are first needed, and only from its own side.
  if (await gitMaybe(["config", "--get-regexp", String.raw`^remote\..*\.promisor$`], user)) {
    await git(["diff", "--shortstat", tree, "HEAD"], user);
  }
  return asSnapshot(shadow, tree);
}

/** Whether the submodule at `path` is checked out but lacks `commit`, as after a shallow fetch. */
export async function lacksCommit(shadow: Shadow, path: string, commit: string): Promise<boolean> {
  const cwd = join(shadow.user.cwd, path);
  return submoduleState(cwd) === "checked_out" && !await commitOf(commit, inSubmodule(shadow, cwd));
}

/** The tree that committing the user's index file `index` would make, in the same shape. */
export async function stagedTree(shadow: Shadow, index: string): Promise<string> {
  const records = await gitRecords(["ls-files", "-z", "-s"], withIndex(shadow.user, index));
  return asSnapshot(shadow, await writeTree(shadow, entriesOf(records)));
}

async function asSnapshot(shadow: Shadow, tree: string): Promise<string> {
  const [entries, opened] = await flatten(shadow, tree, "");
  return opened ? writeTree(shadow, entries) : tree;
}

async function writeTree(shadow: Shadow, entries: Entries): Promise<string> {
  const index = join(shadow.dir, `index.${newId()}`);
  try {
    const own = withIndex(shadow.own, index);
    await enter([...entries], own);
    return await git(["write-tree"], own);
  } finally {
    await rm(index, { force: true });
  }
}
