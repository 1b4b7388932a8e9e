// Writes a tenant's file whole, or not at all.
import { copyFile, link, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, CountersignError, messageOf } from "../../../base/errors.ts";
import { datedId, newId } from "../../../base/ids.ts";
import type { TenantWords } from "../../locales/tenant_words.ts";

/** The error for a tenant file that is there already. */
export function alreadyExists(path: string, words: TenantWords): CountersignError {
  return new CountersignError("refused", "tenant_exists", words.exists(path), { path });
}

/**
 * Saves a tenant file. One that exists is replaced only if `replace` says so, and is then kept
 * beside the new one, because it may hold facts that were added by hand. Returns that copy's path.
 */
export async function saveTenantFile(
  { path, source, replace }: { path: string; source: string; replace: boolean },
  words: TenantWords,
): Promise<string | undefined> {
  const draft = join(dirname(path), `.${newId()}.tmp`);
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, source);
    if (!replace) {
      // Unlike a rename, a link fails when another process has just made the file.
      await link(draft, path);
      return undefined;
    }
    const backup = `${path}.${datedId(new Date().toISOString())}.bak`;
    await copyFile(path, backup);
    await rename(draft, path);
    return backup;
  } catch (error) {
    const { syscall } = error as { syscall?: string };
    if (codeOf(error) === "EEXIST" && syscall === "link") throw alreadyExists(path, words);
    const message = words.cannotWrite(path, messageOf(error));
    throw new CountersignError("failed", "write_failed", message, { path });
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}
