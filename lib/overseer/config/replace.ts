import { link, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { newId } from "../../base/ids.ts";
import { cannotWrite } from "./add.ts";

/**
 * Writes a Role's file in one step, so that a reader sees the old text or the new. A replaced file
 * keeps its mode, and a new one replaces nothing. If this throws, the file is as it was.
 */
export async function writeRoleFile(
  path: string,
  text: string,
  { isNew }: { isNew: boolean },
): Promise<void> {
  // Begins with a dot, so that it is never taken for a Role.
  const beside = join(dirname(path), `.${newId()}.tmp`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const mode = isNew ? undefined : (await stat(path)).mode & 0o7777;
    const file = await open(beside, "wx", mode);
    try {
      if (mode !== undefined) await file.chmod(mode);
      await file.writeFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    await (isNew ? link : rename)(beside, path);
  } catch (error) {
    throw cannotWrite(path, error);
  } finally {
    await rm(beside, { force: true }).catch(() => {});
  }
}
