// Writes a tenant's file whole, or not at all.
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CountersignError, messageOf } from "../../../base/errors.ts";
import { datedId } from "../../../base/ids.ts";
import { objectOf } from "../../../base/json.ts";
import { readUserFile } from "../../../base/user_files/text_file.ts";
import { parse, stringify } from "../../../base/user_files/yaml.ts";
import { withLock } from "../../../platform/lock.ts";
import { unlessMissing, writeWhole } from "../../../platform/whole_file.ts";
import type { TenantWords } from "../../locales/tenant_words.ts";
import { parseTenant, type Tenant } from "./tenant.ts";

/** One key of a tenant's file, read with no regard to mistakes in the others. */
async function keyIn<Key extends keyof Tenant>(
  path: string,
  key: Key,
): Promise<Tenant[Key] | undefined> {
  try {
    const typed = objectOf(parse(await readUserFile(path), path).attrs)[key];
    return parseTenant("", stringify({ name: "-", recruiters: "-", [key]: typed }), path)[key];
  } catch {
    // There is no file, or this key cannot be read. It is then only in the file's copy.
    return undefined;
  }
}

/** What a tenant's file says that no sheet can. */
export async function writtenByHand(path: string): Promise<Partial<Tenant>> {
  const status = await keyIn(path, "status");
  const notes = await keyIn(path, "notes");
  const criteria = await keyIn(path, "criteria");
  return {
    ...status === "disabled" && { status },
    ...notes?.length && { notes },
    ...criteria?.length && { criteria },
  };
}

/**
 * Saves a tenant file. One that exists is replaced only if `replace` says so, and is then kept
 * beside the new one, because it may hold facts that were added by hand. Returns that copy's path.
 */
export async function saveTenantFile(
  { path, source, replace }: { path: string; source: string; replace: boolean },
  words: TenantWords,
): Promise<string | undefined> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return await withLock(path, async () => {
      const old = await unlessMissing(readFile(path));
      if (old && !replace) {
        throw new CountersignError("refused", "tenant_exists", words.exists(path), { path });
      }
      const backup = `${path}.${datedId(new Date().toISOString())}.bak`;
      if (old) await writeWhole(backup, old);
      await writeWhole(path, source);
      return old && backup;
    });
  } catch (error) {
    if (error instanceof CountersignError) throw error;
    const message = words.cannotWrite(path, messageOf(error));
    throw new CountersignError("failed", "write_failed", message, { path });
  }
}
