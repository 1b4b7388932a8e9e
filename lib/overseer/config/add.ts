// Adds definitions to a project, and never replaces or spoils one that is there.
import { join } from "node:path";
import { CountersignError, messageOf } from "../../base/errors.ts";
import { createWhole } from "../../platform/whole_file.ts";
import { type Entry, inForce, readCatalog } from "./catalog.ts";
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

/** The error for a file that could not be written. */
export function cannotWrite(path: string, cause: unknown): CountersignError {
  const message = `cannot write ${path}: ${messageOf(cause)}`;
  return new CountersignError("failed", "cannot_write", message, { path });
}

/** Returns false if something is at `path` already. A failed write leaves no part of a file. */
export function createFile(path: string, text: string): Promise<boolean> {
  return createWhole(path, text).catch((error) => Promise.reject(cannotWrite(path, error)));
}

/**
 * Gives a function that writes a definition into a project's folder, unless its id or its file
 * name is taken there. The folder is read once, however many are added.
 */
export function definitionAdder(folder: string): (definition: NewDefinition) => Promise<Added> {
  const scope = folderScope("project", folder);
  const catalogs: Partial<Record<Kind, Entry<{ id: string }>[]>> = {};

  return async function add({ kind, id, text }: NewDefinition): Promise<Added> {
    const parse = kind === "roles" ? parseRole : parseProfile;
    const catalog = catalogs[kind] ??= await readCatalog<{ id: string }>([scope], kind, parse);
    // A second file with the id, under whatever name, would make both invalid.
    const [holder] = inForce(catalog, id);
    if (holder) return { path: holder.path, status: holder.text === text ? "unchanged" : "kept" };

    const path = join(folder, kind, kind === "roles" ? `${id}.md` : `${id}.yaml`);
    if (!await createFile(path, text)) return { path, status: "kept" };
    catalog.push({ id, source: "project", path, text, definition: { id }, problems: [] });
    return { path, status: "written" };
  };
}
