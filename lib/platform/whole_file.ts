// The one way to write a file that matters: after a full disk or a kill it is the old or the new.
import fs, { lstat, mkdir, open, readlink, realpath, rm, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../base/errors.ts";
import { nameBeside, sweepBeside, withLock } from "./lock.ts";

/** Windows refuses to rename a file while a reader, an indexer or a virus scanner has it open. */
const HELD_OPEN = new Set(["EPERM", "EACCES", "EBUSY"]);
const RENAME_PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** Gives undefined for a file that is not there. Every other error is thrown. */
export async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Renames a file. On Windows it waits about three seconds for others to close it. */
export async function renameFile(
  from: string,
  to: string,
  platform: string = process.platform,
): Promise<void> {
  for (const pauseMs of platform === "win32" ? RENAME_PAUSES_MS : []) {
    try {
      return await fs.rename(from, to);
    } catch (error) {
      if (!HELD_OPEN.has(codeOf(error) ?? "")) throw error;
      await sleep(pauseMs);
    }
  }
  await fs.rename(from, to);
}

/** The file that `path` leads to through symbolic links, even if it is not there yet. */
async function targetOf(path: string): Promise<string> {
  const real = await unlessMissing(realpath(path));
  if (real) return real;
  const link = await readlink(path).catch(() => undefined);
  return link ? targetOf(resolve(await realpath(dirname(path)), link)) : path;
}

/** How a file is written. */
export interface WriteOptions {
  /** The mode of a new file, before the umask. A replaced file keeps its own. */
  mode?: number;
}

/**
 * Writes a file beside its place, syncs it, and renames it. If this throws the system's error,
 * the file is as it was. The folder is made; a symbolic link, the mode and the owner are kept.
 */
export async function writeWhole(
  path: string,
  content: string | Uint8Array,
  { mode = 0o666 }: WriteOptions = {},
): Promise<void> {
  const old = await unlessMissing(stat(path));
  // A pipe or a device, such as /dev/stdout, must not be replaced by a file.
  if (old && !old.isFile()) return await writeFile(path, content);
  const target = await targetOf(path);
  await mkdir(dirname(target), { recursive: true });
  await sweepBeside(target, "tmp");
  const draft = await nameBeside(target, "tmp");
  const file = await open(draft, "wx", old ? 0o600 : mode);
  try {
    try {
      await file.writeFile(content);
      // Only root may give a file away, and some file systems have no owners or modes.
      if (old) await file.chown(old.uid, old.gid).catch(() => {});
      if (old) await file.chmod(old.mode & 0o7777).catch(() => {});
      await file.sync();
    } finally {
      await file.close();
    }
    await renameFile(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}

/**
 * Writes a new file as {@link writeWhole} does. Returns false if something is at `path` already.
 * It takes the lock of `path`, so of several processes only one gets true.
 */
export async function createWhole(
  path: string,
  content: string | Uint8Array,
): Promise<boolean> {
  if (await unlessMissing(lstat(path))) return false;
  return await withLock(path, async () => {
    if (await unlessMissing(lstat(path))) return false;
    await writeWhole(path, content);
    return true;
  });
}
