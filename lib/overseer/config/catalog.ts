// Reads every file of one kind, and decides which of them is in force for an id.
import { basename } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { groupBy } from "../../base/group.ts";
import type { Problem } from "../../base/user_files/problems.ts";
import type { DefinitionFile, Kind, Scope } from "./folders.ts";
import { stemOf } from "./schema.ts";
import type { Source } from "./snapshot.ts";

/** One file, read. It has a `definition` or it has `problems`, never both. */
export interface Entry<Definition> {
  /** For a broken file, the id that it seems to have. */
  id: string;
  source: Source;
  path: string;
  text: string;
  definition?: Definition;
  problems: Problem[];
}

type Parse<Definition> = (text: string, path: string) => Definition;

/** Finds the `id` line as text, since the YAML may be what is broken. A Role's body is left out. */
function idLine(text: string): { id?: string; line: number } {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => line.trim());
  for (const [at, line] of lines.entries()) {
    if (at > first && line.trimEnd() === "---") break;
    const id = /^["']?id["']?\s*[:：]\s*["']?([\w-]+)/i.exec(line)?.[1];
    if (id) return { id, line: at + 1 };
  }
  return { line: 1 };
}

async function readEntry<Definition extends { id: string }>(
  { path, read }: DefinitionFile,
  source: Source,
  parse: Parse<Definition>,
): Promise<Entry<Definition>> {
  let text = "";
  try {
    text = await read();
    const definition = parse(text, path);
    return { id: definition.id, source, path, text, definition, problems: [] };
  } catch (error) {
    if (!(error instanceof CountersignError && error.code === "invalid_file")) throw error;
    const id = (idLine(text).id ?? stemOf(path)).toLowerCase();
    return { id, source, path, text, problems: error.details.problems as Problem[] };
  }
}

function refuseTwins<Definition>(entries: Entry<Definition>[]): Entry<Definition>[] {
  const byId = groupBy(entries, ({ id }) => id);
  return entries.map((entry) => {
    const twin = byId.get(entry.id)!.find((other) => other !== entry);
    if (!twin) return entry;
    const message = `the id "${entry.id}" is also that of ${basename(twin.path)}: ` +
      "change one id, or remove one file";
    const { line } = idLine(entry.text);
    const problems = [{ path: entry.path, line, message }, ...entry.problems];
    return { ...entry, definition: undefined, problems };
  });
}

/** Every file of a kind, in the order of `scopes`. */
export async function readCatalog<Definition extends { id: string }>(
  scopes: readonly Scope[],
  kind: Kind,
  parse: Parse<Definition>,
): Promise<Entry<Definition>[]> {
  const catalog = [];
  for (const scope of scopes) {
    const entries = [];
    for (const file of await scope.files(kind)) {
      entries.push(await readEntry(file, scope.source, parse));
    }
    catalog.push(...refuseTwins(entries));
  }
  return catalog;
}

/**
 * The files in force for an id: none, one sound file, or broken ones. A broken project file stands
 * for its stem too, so that a slip in it can never let a global definition take its place.
 */
export function inForce<Definition>(
  catalog: readonly Entry<Definition>[],
  id: string,
): Entry<Definition>[] {
  for (const source of ["project", "global"]) {
    const scope = catalog.filter((entry) => entry.source === source);
    const byId = scope.filter((entry) => entry.id === id);
    if (byId.length > 0) return byId;
    const byStem = scope.filter((entry) =>
      !entry.definition && stemOf(entry.path).toLowerCase() === id
    );
    if (byStem.length > 0) return byStem;
  }
  return [];
}
