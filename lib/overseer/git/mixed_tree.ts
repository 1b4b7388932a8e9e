// Trees that take some files from one version and the rest from another.
import { Buffer } from "node:buffer";
import { lstat, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newId } from "../../base/ids.ts";
import { git } from "./git.ts";
import { gitRecords, type PrivateGit, type RawPath, shown, withIndex } from "./private_git.ts";
import { GITLINK } from "./tracked.ts";

/** A file in a tree. */
export interface TreeFile {
  mode: string;
  id: string;
}

/** Every file of a tree, by its path. */
export async function filesOf(
  privateGit: PrivateGit,
  tree: string,
): Promise<Map<string, TreeFile>> {
  const records = await gitRecords(
    ["ls-tree", "-r", "-z", "--end-of-options", tree],
    privateGit.own,
  );
  return new Map(records.map((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", , id = ""] = record.slice(0, tab).split(" ");
    return [shown(record.slice(tab + 1)), { mode, id }];
  }));
}

/** Stores contents among the private git directory's objects. */
export async function storeFile(
  privateGit: PrivateGit,
  input: Uint8Array | string,
): Promise<TreeFile> {
  const id = await git(["hash-object", "-w", "--no-filters", "--stdin"], {
    ...privateGit.own,
    input,
  });
  return { mode: "100644", id };
}

/** `tree` with some files replaced. A file that is given as undefined is removed. */
export async function withFiles(
  privateGit: PrivateGit,
  tree: string,
  files: ReadonlyMap<string, TreeFile | undefined>,
): Promise<string> {
  if (files.size === 0) return tree;
  const absent = { mode: "0", id: "0".repeat(tree.length) };
  const records = [...files].map(([path, { mode, id } = absent]) =>
    Buffer.from(`${mode} ${id}\t${path}`).toString("latin1")
  );
  const index = join(privateGit.dir, `index.${newId()}`);
  try {
    const own = withIndex(privateGit.own, index);
    await git(["read-tree", tree], own);
    await gitRecords(["update-index", "-z", "--index-info"], own, records);
    return await git(["write-tree"], own);
  } finally {
    await rm(index, { force: true });
  }
}

/** What must happen at one path to turn one tree into another. With no `file`, it is removed. */
export interface Difference {
  path: RawPath;
  file: TreeFile | undefined;
}

/** The files in which `to` differs from `from`, a folder's name before what is in it. */
export async function differences(
  privateGit: PrivateGit,
  from: string,
  to: string,
): Promise<Difference[]> {
  if (from === to) return [];
  const records = await gitRecords(
    ["diff-tree", "-r", "-z", "--no-renames", from, to],
    privateGit.own,
  );
  const found = [];
  for (let at = 0; at < records.length; at += 2) {
    const [was, mode = "", , id = "", status] = records[at]!.slice(1).split(" ");
    if (was === GITLINK || mode === GITLINK) continue;
    found.push({ path: records[at + 1]!, file: status === "D" ? undefined : { mode, id } });
  }
  return found.sort((a, b) => a.path < b.path ? -1 : 1);
}

/** Writes the files that some differences bring into `folder`, as a checkout would. */
export async function writeFiles(
  privateGit: PrivateGit,
  changes: readonly Difference[],
  folder: string,
): Promise<void> {
  const records = changes.flatMap(({ path, file }) => {
    return file ? [`${file.mode} ${file.id}\t${path}`] : [];
  });
  if (records.length === 0) return;
  const own = withIndex(privateGit.own, `${folder}.index`);
  await gitRecords(["update-index", "-z", "--index-info"], own, records);
  await git(["checkout-index", "--all", `--prefix=${folder}/`], own);
}

/**
 * Waits until the files that are about to be replaced are from an earlier second.
 * Python's compiled files, and some `make`s, would otherwise take the new file for the old.
 */
export async function outwaitCaches(root: string, changes: readonly Difference[]): Promise<void> {
  const files = await Promise.all(
    changes.map(({ path }) => lstat(join(root, shown(path))).catch(() => undefined)),
  );
  const now = Date.now();
  const isThisSecond = (ms = 0) => Math.floor(ms / 1000) === Math.floor(now / 1000);
  // The kernel's clock for files runs a few milliseconds behind.
  if (files.some((file) => isThisSecond(file?.mtimeMs))) await sleep(1020 - now % 1000);
}
