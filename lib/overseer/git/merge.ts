// Works out what a change that was made elsewhere would do to a work tree. Nothing is written there.
import { readdirSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { git, gitBytes } from "./git.ts";
import { gitRecords, type PrivateGit, type RawPath, shown } from "./private_git.ts";
import { type Entries, entriesOf, GITLINK, statOf } from "./tracked.ts";

/** The trees of a merge. The private git directory must be able to read them all. */
export interface MergeTrees {
  /** The work tree as it is. */
  ours: string;
  /** Where the change began, and where it ended. */
  base: string;
  theirs: string;
  /** How far the change had come when it was last brought here. */
  brought?: string;
}

/** A file that stands in the way, and why. */
export interface Conflict {
  path: string;
  why: string;
}

/** `MODE ID`, or undefined for no file. */
type Entry = string | undefined;

/** What each path that has to change is to hold. Use it only if there is no conflict. */
export interface Merge {
  updates: Map<RawPath, Entry>;
  conflicts: Conflict[];
}

type Outcome = { entry: Entry } | { why: string };

const modeOf = (entry: string): string => entry.slice(0, 6);
const idOf = (entry: string): string => entry.slice(7);
const isFile = (entry: string): boolean => entry.startsWith("100");

async function entriesIn({ own }: PrivateGit, tree: string): Promise<Entries> {
  return entriesOf(await gitRecords(["ls-tree", "-r", "-z", tree], own));
}

/** The id of the merged text, unless both sides changed the same lines or it is no text. */
async function mergeText({ dir, own }: PrivateGit, ids: string[]): Promise<string | undefined> {
  const files = ids.map((_, at) => join(dir, `merge.${at}`));
  try {
    for (const [at, id] of ids.entries()) {
      await writeFile(files[at]!, await gitBytes(["cat-file", "blob", id], own));
    }
    const input = await gitBytes(["merge-file", "--stdout", "--quiet", ...files], own);
    return await git(["hash-object", "-w", "--no-filters", "--stdin"], { ...own, input });
  } catch (error) {
    if (codeOf(error) === "git_failed") return undefined;
    throw error;
  } finally {
    await Promise.all(files.map((file) => rm(file, { force: true })));
  }
}

async function mergeFile(
  privateGit: PrivateGit,
  ours: Entry,
  base: Entry,
  theirs: Entry,
): Promise<Outcome> {
  if (ours === theirs || base === theirs) return { entry: ours };
  if ([ours, theirs].some((entry) => entry?.startsWith(GITLINK))) {
    return { why: "it is a submodule, which only git can move" };
  }
  if (ours === base) return { entry: theirs };
  if (!base) return { why: "it is new, and you have another file of that name" };
  if (!ours) return { why: "it was changed, and you have removed it" };
  if (!theirs) return { why: "it was removed, and you have changed it" };
  const sides = [ours, base, theirs];
  const id = sides.every(isFile) && await mergeText(privateGit, sides.map(idOf));
  if (!id) return { why: "you have changed the same part of it" };
  const mode = modeOf(modeOf(theirs) === modeOf(base) ? ours : theirs);
  return { entry: `${mode} ${id}` };
}

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((inside) => {
    const path = join(folder, inside.name);
    return inside.isDirectory() ? filesUnder(root, path) : path;
  });
}

/** What lies on disk where a new file is to go, and will not be removed. Ignored files count. */
function obstacleTo(root: string, path: string, removed: Set<string>): string | undefined {
  for (let above = dirname(path); above !== "."; above = dirname(above)) {
    if (statOf(join(root, above))?.isDirectory() !== false) continue;
    return removed.has(above) ? undefined : above;
  }
  const found = statOf(join(root, path));
  if (!found) return undefined;
  if (found.isDirectory()) return filesUnder(root, path).find((file) => !removed.has(file));
  // Where the file system ignores case, a file that is renamed in case alone meets itself.
  const isItself = [...removed].some((other) => statOf(join(root, other))?.ino === found.ino);
  return isItself ? undefined : path;
}

function obstacles(root: string, ours: Entries, updates: Merge["updates"]): Conflict[] {
  const removed = new Set([...updates].filter(([, entry]) => !entry).map(([path]) => shown(path)));
  const added = [...updates.keys()].filter((path) => !ours.has(path)).map(shown);
  return added.flatMap((path) => {
    const obstacle = obstacleTo(root, path, removed);
    return obstacle ? { path, why: `it is new, and your ${obstacle} is in its way` } : [];
  });
}

/** Merges file by file, and within a text file line by line, as git does. */
export async function mergeTrees(privateGit: PrivateGit, trees: MergeTrees): Promise<Merge> {
  const ours = await entriesIn(privateGit, trees.ours);
  const base = await entriesIn(privateGit, trees.base);
  const theirs = await entriesIn(privateGit, trees.theirs);
  const brought = trees.brought ? await entriesIn(privateGit, trees.brought) : base;

  const updates: Merge["updates"] = new Map();
  const conflicts = [];
  for (const path of new Set([...base.keys(), ...brought.keys(), ...theirs.keys()])) {
    const mine = ours.get(path);
    // A file that was put back as it was gets the whole change again, and any other only the rest.
    const start = mine === base.get(path) ? mine : brought.get(path);
    const outcome = await mergeFile(privateGit, mine, start, theirs.get(path));
    if ("why" in outcome) conflicts.push({ path: shown(path), why: outcome.why });
    else if (outcome.entry !== mine) updates.set(path, outcome.entry);
  }
  return { updates, conflicts: [...conflicts, ...obstacles(privateGit.user.cwd, ours, updates)] };
}
