// Makes a finished review small on disk. Equal objects of all reviews become hard links to one file,
// so each review's folder stays whole by itself and can be deleted or copied alone.
import { link, lstat, mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { PrivateGit } from "./private_git.ts";

/** Loose objects and packs. Git names both by their contents. */
const OBJECT_FILE = /^([0-9a-f]{2}[\\/][0-9a-f]+|pack[\\/]pack-[0-9a-f]+\.pack)$/;
const SWEPT_MARKER = "swept";
const SWEEP_EVERY_MS = 24 * 60 * 60 * 1000;

function poolIn(home: string): string {
  return join(home, "objects");
}

/** Makes `file` and `pooled` the same file on disk. At no moment is `file` missing. */
async function share(file: string, pooled: string): Promise<void> {
  try {
    return await link(file, pooled);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  const [own, shared] = await Promise.all([lstat(file), lstat(pooled)]);
  // Another version of git may have compressed the same contents differently.
  if (own.ino === shared.ino || own.size !== shared.size) return;
  const draft = `${file}.${newId()}`;
  await link(pooled, draft);
  await rename(draft, file);
}

/** Removes the shared objects under `home` that no review holds any more. */
export async function sweepObjects(home: string): Promise<void> {
  const pool = poolIn(home);
  for (const name of await readdir(pool).catch(() => [])) {
    const info = await lstat(join(pool, name)).catch(() => undefined);
    if (info?.nlink === 1) await rm(join(pool, name), { force: true });
  }
}

async function sweepIfDue(home: string): Promise<void> {
  const marker = join(poolIn(home), SWEPT_MARKER);
  const last = await lstat(marker).catch(() => undefined);
  if (last && Date.now() - last.mtimeMs < SWEEP_EVERY_MS) return;
  await sweepObjects(home);
  await writeFile(marker, "", { mode: 0o600 });
}

/** Drops what a later snapshot would rebuild, and shares the objects with others under `home`. */
export async function shelve({ dir }: PrivateGit, home: string): Promise<void> {
  await rm(join(dir, "index"), { force: true });
  const objects = join(dir, "objects");
  const names = await readdir(objects, { recursive: true });
  try {
    await mkdir(poolIn(home), { recursive: true, mode: 0o700 });
    for (const name of names.filter((name) => OBJECT_FILE.test(name))) {
      await share(join(objects, name), join(poolIn(home), name.replace(/[\\/]/, "")));
    }
    await sweepIfDue(home);
  } catch {
    // On a file system with no hard links, the review keeps its own copies and loses nothing.
  }
}
