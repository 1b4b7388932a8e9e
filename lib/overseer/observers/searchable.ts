// Which files an Observer's search covers.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { git } from "../git/git.ts";

async function walk(folder: string, signal: AbortSignal): Promise<string[]> {
  const files: string[] = [];
  const waiting = [folder];
  for (const next of waiting) {
    signal.throwIfAborted();
    for (const entry of await readdir(next, { withFileTypes: true })) {
      if (entry.isFile()) files.push(join(next, entry.name));
      if (entry.isDirectory() && entry.name !== ".git") waiting.push(join(next, entry.name));
    }
  }
  return files;
}

/**
 * The absolute paths of the files under a folder, less those that git ignores. A folder of which
 * git lists nothing, such as an ignored one that is asked for by name, is searched whole.
 * The paths are not checked: each may still be a link, or closed to Observers.
 */
export async function searchableFiles(
  folder: string,
  env: Env,
  signal: AbortSignal,
): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const listed = await git(args, { cwd: folder, env, signal }).catch(() => "");
  const names = new Set(listed.split("\0").filter((name) => name !== "" && name !== "./"));
  const files = names.size > 0
    ? [...names].map((name) => join(folder, name))
    : await walk(folder, signal);
  return files.sort();
}
