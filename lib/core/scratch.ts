// Private temporary folders.
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Makes a folder that only this user can read. `purpose` is one word, and goes into its name. */
export async function makeScratch(purpose: string): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), `countersign-${purpose}-`)));
}

/** Removes a folder and all that is in it. */
export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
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
