// Adds definitions to a project, and never replaces or spoils one that is there.
import { mkdir, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, CountersignError, messageOf } from "../../core/errors.ts";
import { inForce, readCatalog } from "./catalog.ts";
import { folderScope, type Kind } from "./folders.ts";
import { parseProfile, parseRole } from "./schema.ts";

/** The text of a file that is yet to be written. */
export interface NewDefinition {
  kind: Kind;
  id: string;
  text: string;
}

/** `unchanged`: the very same text was there. `kept`: another file, at `path`, was left as it is. */
export interface Added {
  path: string;
  status: "written" | "unchanged" | "kept";
}

/** Returns false if something is at `path` already. A failed write leaves no part of a file. */
async function create(path: string, text: string): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, "wx").catch((error) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
  if (!file) return false;
  try {
    await file.writeFile(text).finally(() => file.close());
    return true;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

/** Writes a definition into a project's folder, unless its id or its file name is taken there. */
export async function addDefinition(
  folder: string,
  { kind, id, text }: NewDefinition,
): Promise<Added> {
  const [parse, name] = kind === "roles" ? [parseRole, `${id}.md`] : [parseProfile, `${id}.yaml`];
  const catalog = await readCatalog<{ id: string }>([folderScope("project", folder)], kind, parse);
  // A second file with the id, under whatever name, would make both invalid.
  const [holder] = inForce(catalog, id);
  if (holder) return { path: holder.path, status: holder.text === text ? "unchanged" : "kept" };
  const path = join(folder, kind, name);
  try {
    return { path, status: await create(path, text) ? "written" : "kept" };
  } catch (error) {
    const message = `cannot write ${path}: ${messageOf(error)}`;
    throw new CountersignError("failed", "cannot_write", message, { path });
  }
}
