// Trees that take some files from one version and the rest from another.
import { Buffer } from "node:buffer";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import { git } from "./git.ts";
import { gitRecords, type Shadow, shown, withIndex } from "./private_git.ts";

/** A file in a tree. */
export interface TreeFile {
  mode: string;
  id: string;
}

/** Every file of a tree, by its path. */
export async function filesOf(shadow: Shadow, tree: string): Promise<Map<string, TreeFile>> {
  const records = await gitRecords(["ls-tree", "-r", "-z", "--end-of-options", tree], shadow.own);
  return new Map(records.map((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", , id = ""] = record.slice(0, tab).split(" ");
    return [shown(record.slice(tab + 1)), { mode, id }];
  }));
}

/** Stores contents among the shadow's own objects. */
export async function storeFile(shadow: Shadow, input: Uint8Array | string): Promise<TreeFile> {
  const id = await git(["hash-object", "-w", "--no-filters", "--stdin"], { ...shadow.own, input });
  return { mode: "100644", id };
}

/** `tree` with some files replaced. A file that is given as undefined is removed. */
export async function withFiles(
  shadow: Shadow,
  tree: string,
  files: ReadonlyMap<string, TreeFile | undefined>,
): Promise<string> {
  if (files.size === 0) return tree;
  const absent = { mode: "0", id: "0".repeat(tree.length) };
  const records = [...files].map(([path, { mode, id } = absent]) =>
    Buffer.from(`${mode} ${id}\t${path}`).toString("latin1")
  );
  const index = join(shadow.dir, `index.${newId()}`);
  try {
    const own = withIndex(shadow.own, index);
    await git(["read-tree", tree], own);
    await gitRecords(["update-index", "-z", "--index-info"], own, records);
    return await git(["write-tree"], own);
  } finally {
    await rm(index, { force: true });
  }
}
