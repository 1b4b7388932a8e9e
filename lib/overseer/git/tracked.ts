import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { GitOptions } from "./git.ts";
import { gitPath, gitRecords, type RawPath, shown } from "./private_git.ts";

/** The mode of a submodule's entry. */
export const GITLINK = "160000";

/** Entries by path, each as `MODE ID`. */
export type Entries = Map<RawPath, string>;

/** What the user's index and those of its submodules list. Only names are taken on trust. */
export interface Tracked {
  /** Files, and the submodules that are not checked out. */
  entries: Entries;
  /** Whether reading it again would give the same. Starts no process. */
  isCurrent(): boolean;
}

/** A file's status, or undefined when it cannot be had. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Reads the records of `ls-files -s` or `ls-tree -r`. */
export function entriesOf(records: readonly string[], prefix: RawPath = ""): Entries {
  return new Map(records.map((record) => {
    const tab = record.indexOf("\t");
    const [mode, second, third] = record.slice(0, tab).split(" ");
    // `ls-files` gives the id and then a one-digit stage. `ls-tree` gives the type and then the id.
    const id = third?.length === 1 ? second : third;
    return [prefix + record.slice(tab + 1), `${mode} ${id}`];
  }));
}

/** What stands where a submodule belongs. */
export function submoduleState(folder: string): "absent" | "empty" | "files" | "checked_out" {
  if (!statOf(folder)?.isDirectory()) return "absent";
  if (existsSync(join(folder, ".git"))) return "checked_out";
  return readdirSync(folder).length > 0 ? "files" : "empty";
}

function stamp(file: string): string {
  const info = statOf(file);
  return `${info?.ino} ${info?.size} ${info?.mtimeMs} ${info?.ctimeMs}`;
}

/** Reads the index of the repository at `user.cwd`, and of each submodule under it. */
export async function readTracked(user: GitOptions, prefix: RawPath = ""): Promise<Tracked> {
  const index = await gitPath("index", user);
  const seen = stamp(index);
  const checks = [() => stamp(index) === seen];
  const entries = entriesOf(await gitRecords(["ls-files", "-z", "-s"], user), prefix);
  for (const [path] of [...entries].filter(([, entry]) => entry.startsWith(GITLINK))) {
    const cwd = join(user.cwd, shown(path.slice(prefix.length)));
    const state = submoduleState(cwd);
    checks.push(() => submoduleState(cwd) === state);
    if (state !== "empty") entries.delete(path);
    if (state !== "checked_out") continue;
    const gitEnv = { GIT_DIR: join(cwd, ".git") };
    const inner = await readTracked({ ...user, cwd, gitEnv }, `${path}/`);
    inner.entries.forEach((entry, innerPath) => entries.set(innerPath, entry));
    checks.push(inner.isCurrent);
  }
  return { entries, isCurrent: () => checks.every((check) => check()) };
}
