// Private temporary folders. They may hold copies of secret files, so none is left behind for long.
import { chmod, lstat, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { isAlive } from "./owner.ts";
import { pidSpace } from "./pid_space.ts";

/** The name of a scratch folder: its purpose, where its maker's pid is valid, and that pid. */
const NAME = /^countersign-[\w-]+-([0-9a-f]{8})-(\d+)-\w+$/;

let swept: Promise<void> | undefined;

/** Removes this user's folders whose makers were killed. One that will not go is left for later. */
async function sweep(parent: string, space: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const [, itsSpace, pid] = NAME.exec(name) ?? [];
    if (itsSpace !== space || await isAlive({ pid: Number(pid), started: null })) continue;
    const folder = join(parent, name);
    const isMine = (await lstat(folder).catch(() => undefined))?.uid === process.getuid?.();
    if (isMine) await removeFolder(folder).catch(() => {});
  }
}

/**
 * Makes a folder that only this user can read. `purpose` is one word, and goes into its name.
 * It belongs to this process: once that has gone, the next process to come here removes it.
 */
export async function makeScratch(purpose: string): Promise<string> {
  const space = await pidSpace();
  await (swept ??= sweep(tmpdir(), space));
  const prefix = `countersign-${purpose}-${space}-${process.pid}-`;
  return realpath(await mkdtemp(join(tmpdir(), prefix)));
}

/** Only root can empty a read-only folder. Links are not followed. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name)).catch(() => {});
  }
}

/** Removes a folder and all that is in it, read-only folders too. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async (error) => {
    if (!(await lstat(folder)).isDirectory()) throw error;
    await makeWritable(folder);
    await remove();
  });
}

/** Runs `use` with a new scratch folder, and removes the folder afterwards. */
export async function withScratch<Result>(
  purpose: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await makeScratch(purpose);
  try {
    return await use(folder);
  } finally {
    await removeFolder(folder);
  }
}
