// Changes the files of a work tree by renames alone, so that each is always its old or its new self.
import { Buffer } from "node:buffer";
import fs from "node:fs/promises";
import { messageOf } from "../../base/errors.ts";
import { foldersAbove } from "../../base/paths.ts";
import { nameBeside, sweepBeside } from "../../platform/lock.ts";
import { removeFolder } from "../../platform/scratch.ts";
import { git, gitMaybe } from "./git.ts";
import type { Merge } from "./merge.ts";
import { gitRecords, type PrivateGit, type RawPath, withIndex } from "./private_git.ts";

/** One rename, and the rename that takes it back. */
interface Move {
  from: Buffer;
  to: Buffer;
  /** A copy of the file that `to` replaces. */
  backup?: Buffer;
}

/** A write that failed. `isTouched` says whether any file had been moved by then. */
export class SwapError extends Error {
  constructor(cause: unknown, readonly isTouched: boolean) {
    super(messageOf(cause));
  }
}

const under = (folder: string, path: RawPath): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);

const statOf = (path: Buffer) => fs.lstat(path).catch(() => undefined);

/** Removes what a killed run left in the work tree. */
export async function clearStaged({ user }: PrivateGit): Promise<void> {
  await sweepBeside(`${user.cwd}/.git`, "tmp");
}

/** Has git write the new files under `folder`, with their filters and line ends. */
async function stage(privateGit: PrivateGit, tree: string, paths: RawPath[], folder: string) {
  const own = withIndex(privateGit.own, `${privateGit.dir}/index.staged`);
  await git(["read-tree", tree], own);
  await gitRecords(["checkout-index", "-z", "--stdin", `--prefix=${folder}/`], own, paths);
}

/** Syncs a staged file, and gives it the mode of the one it replaces, but for the right to run it. */
async function finish(staged: Buffer, replaced: Buffer): Promise<void> {
  const [info, old] = [await fs.lstat(staged), await statOf(replaced)];
  if (!info.isFile()) return;
  const file = await fs.open(staged, "r+");
  try {
    if (old?.isFile()) {
      const mayRun = info.mode & 0o100 ? old.mode & 0o111 || (old.mode & 0o444) >> 2 : 0;
      // Only root may give a file away, and some file systems have no owners or modes.
      await file.chown(old.uid, old.gid).catch(() => {});
      await file.chmod(old.mode & 0o666 | mayRun).catch(() => {});
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** The renames that carry out `updates`. All that needs room on the disk is done here. */
async function planMoves(root: string, work: string, updates: Merge["updates"]): Promise<Move[]> {
  const moves: Move[] = [];
  const aside = (): Buffer => under(work, `old.${moves.length}`);
  const removed = new Set([...updates.keys()].filter((path) => !updates.get(path)));
  for (const path of removed) moves.push({ from: under(root, path), to: aside() });

  const newFolders = new Set<RawPath>();
  for (const path of [...updates.keys()].filter((path) => !removed.has(path))) {
    const [from, to] = [under(`${work}/new`, path), under(root, path)];
    await finish(from, to);
    let newFolder: RawPath | undefined;
    for (const folder of foldersAbove(path)) {
      if (!(await statOf(under(root, folder)))?.isDirectory()) newFolder ??= folder;
    }
    if (newFolder) {
      newFolders.add(newFolder);
      continue;
    }
    const old = await statOf(to);
    // The merge has checked that such a folder holds only files that are removed.
    if (old?.isDirectory()) moves.push({ from: to, to: aside() });
    const backup = old && !old.isDirectory() ? aside() : undefined;
    if (backup && old!.isFile()) await fs.copyFile(to, backup);
    else if (backup) await fs.symlink(await fs.readlink(to, "buffer"), backup);
    moves.push({ from, to, backup });
  }
  for (const folder of newFolders) {
    moves.push({ from: under(`${work}/new`, folder), to: under(root, folder) });
  }
  return moves;
}

/**
 * Takes the work tree from the tree `before`, which the index holds, to `after`.
 * Throws a {@link SwapError}, after it has tried to put back what was moved.
 */
export async function swapFiles(
  privateGit: PrivateGit,
  { before, after, updates }: { before: string; after: string; updates: Merge["updates"] },
): Promise<void> {
  const root = privateGit.user.cwd;
  // In the work tree, because a rename cannot cross file systems.
  const work = await nameBeside(`${root}/.git`, "tmp");
  const done: Move[] = [];
  try {
    await fs.mkdir(work, { mode: 0o700 });
    const written = [...updates.keys()].filter((path) => updates.get(path));
    await stage(privateGit, after, written, `${work}/new`);
    const moves = await planMoves(root, work, updates);
    // A dry run, in which git checks that nobody has edited these files meanwhile.
    await gitMaybe(["update-index", "-q", "--refresh"], privateGit.own);
    await git(["read-tree", "-n", "-m", "-u", before, after], privateGit.own);
    for (const move of moves) {
      await fs.rename(move.from, move.to);
      done.push(move);
    }
  } catch (error) {
    for (const { from, to, backup } of done.toReversed()) {
      await (backup ? fs.rename(backup, to) : fs.rename(to, from)).catch(() => {});
    }
    throw new SwapError(error, done.length > 0);
  } finally {
    await removeFolder(work).catch(() => {});
  }
  // As git does, folders that became empty go too.
  for (const [path, entry] of updates) {
    for (const folder of entry ? [] : foldersAbove(path).reverse()) {
      if (folder !== privateGit.folder) await fs.rmdir(under(root, folder)).catch(() => {});
    }
  }
}
