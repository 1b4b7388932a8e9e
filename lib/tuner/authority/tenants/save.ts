// Writes a tenant's file whole, or not at all.
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CountersignError, messageOf } from "../../../base/errors.ts";
import { datedId } from "../../../base/ids.ts";
import type { JsonObject } from "../../../base/json.ts";
import { readUserFile } from "../../../base/user_files/text_file.ts";
import { parse, stringify } from "../../../base/user_files/yaml.ts";
import { withLock } from "../../../platform/lock.ts";
import { unlessMissing, writeWhole } from "../../../platform/whole_file.ts";
import type { TenantWords } from "../../locales/tenant_words.ts";
import { parseTenant, type Tenant } from "./tenant.ts";

/** What a tenant's file says that no sheet can. A mistake in its other keys does not matter. */
export async function writtenByHand(path: string): Promise<Partial<Tenant>> {
  try {
    const { status, notes, criteria } = parse(await readUserFile(path), path).attrs as JsonObject;
    const alone = stringify({ name: "-", recruiters: "-", status, notes, criteria });
    const read = parseTenant("", alone, path);
    return {
      ...read.status === "disabled" && { status: read.status },
      ...read.notes.length > 0 && { notes: read.notes },
      ...read.criteria.length > 0 && { criteria: read.criteria },
    };
  } catch {
    // There is no file, or these keys cannot be read. They are then only in its copy.
    return {};
  }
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
