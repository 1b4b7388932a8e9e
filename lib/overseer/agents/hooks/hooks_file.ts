// Puts our entries into a host's settings file and takes them out, changing nothing else.
import { isUtf8 } from "node:buffer";
import { lstat, readFile, rm } from "node:fs/promises";
import { codeOf, messageOf } from "../../../base/errors.ts";
import { looseJson } from "../../../base/formats/jsonc.ts";
import { isObject, type JsonObject, parseJson, sameJson } from "../../../base/json.ts";
import { FILE_WORDS } from "../../../base/user_files/file_words.ts";
import { invalidFile } from "../../../base/user_files/problems.ts";
import { withLock } from "../../../platform/lock.ts";
import { writeWhole } from "../../../platform/whole_file.ts";
import { type HookEntry, isOurEntry, withoutHostName } from "./entries.ts";
import { append, type JsonPath, lineOfMistake, remove, repeatedKey, replace } from "./json_text.ts";

const EMPTY = "{}\n";

/** One of our entries in a file. */
export interface FoundEntry {
  event: string;
  entry: HookEntry;
  path: JsonPath;
}

/** A settings file, and our entries in it. */
export interface HooksFile {
  path: string;
  settings: JsonObject;
  entries: FoundEntry[];
}

/** How a host reads its settings. */
export interface Syntax {
  comments: boolean;
}

const PLAIN_JSON: Syntax = { comments: false };

/** Reads a settings file. One that is absent or blank is `{}`. Throws `invalid_file`. */
async function readText(path: string, syntax: Syntax): Promise<string> {
  const bytes = await readFile(path).catch((error) => {
    if (codeOf(error) === "ENOENT") return new Uint8Array();
    throw invalidFile({ path, message: `cannot be read: ${messageOf(error)}` });
  });
  if (!isUtf8(bytes) || bytes.includes(0)) throw invalidFile({ path, message: FILE_WORDS.notText });
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") return EMPTY;
  requireHooksShape(text, path, syntax);
  return text;
}

function requireHooksShape(text: string, path: string, { comments }: Syntax): void {
  function refuse(what: string, line?: number): never {
    throw invalidFile({ path, line, message: `${what}: fix it first. It was left as it is` });
  }
  const settings = comments ? looseJson(text, { allowTrailingComma: false }) : parseJson(text);
  if (settings === undefined) {
    refuse(
      `this is not JSON, which has ${comments ? "" : "no comments and "}no comma at an end`,
      lineOfMistake(text, comments),
    );
  }
  if (!isObject(settings)) refuse("the file must hold one object");
  if (settings.hooks === undefined) return;
  if (!isObject(settings.hooks)) refuse('"hooks" must be an object');
  const twice = repeatedKey(text, []) ?? repeatedKey(text, ["hooks"]);
  if (twice) refuse(`"${twice}" is there twice`);
  for (const [event, groups] of Object.entries(settings.hooks)) {
    if (!Array.isArray(groups)) refuse(`"hooks.${event}" must be a list`);
  }
}

function groupsByEvent(text: string): Record<string, unknown[]> | undefined {
  return (looseJson(text) as { hooks?: Record<string, unknown[]> }).hooks;
}

function ourEntries(text: string): FoundEntry[] {
  return Object.entries(groupsByEvent(text) ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, groupAt) => {
      const entries: unknown[] = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
      return entries.flatMap((entry, at) =>
        isOurEntry(entry) ? { event, entry, path: ["hooks", event, groupAt, "hooks", at] } : []
      );
    })
  );
}

/** Ours goes last, because a host may remember its trust in the user's own hooks by their position. */
function withEntry(text: string, event: string, entry: HookEntry): string {
  const found = ourEntries(text).find((each) => each.event === event);
  if (found) {
    const isCurrent = [entry, withoutHostName(entry)].some((form) => sameJson(found.entry, form));
    return isCurrent ? text : replace(text, found.path, entry);
  }
  const group = { hooks: [entry] };
  const events = groupsByEvent(text);
  if (!events) return append(text, [], { [event]: [group] }, "hooks");
  if (!events[event]) return append(text, ["hooks"], [group], event);
  return append(text, ["hooks", event], group);
}

/** Removes an entry, and with it each list or object that held nothing else. */
function withoutEntry(text: string, { event, path }: FoundEntry): string {
  const events = groupsByEvent(text)!;
  const groups = events[event]!;
  const groupAt = path[2] as number;
  if ((groups[groupAt] as { hooks: unknown[] }).hooks.length > 1) return remove(text, path);
  if (groups.length > 1) return remove(text, ["hooks", event, groupAt]);
  return remove(text, Object.keys(events).length > 1 ? ["hooks", event] : ["hooks"]);
}

/** Reads a settings file. Throws `invalid_file`. */
export async function readHooksFile(path: string, syntax: Syntax = PLAIN_JSON): Promise<HooksFile> {
  const text = await readText(path, syntax);
  return { path, settings: looseJson(text) as JsonObject, entries: ourEntries(text) };
}

/** Reads each file once: in the home folder, a project's file is also the user's. */
export function readHooksFiles(paths: readonly string[], syntax?: Syntax): Promise<HooksFile[]> {
  return Promise.all([...new Set(paths)].map((path) => readHooksFile(path, syntax)));
}

/** Adds an entry for each event, or brings it up to date. Answers whether the file changed. */
export function installHooks(
  path: string,
  entries: Record<string, HookEntry>,
  syntax: Syntax = PLAIN_JSON,
): Promise<boolean> {
  return withLock(path, async () => {
    const before = await readText(path, syntax);
    let text = before;
    for (const [event, entry] of Object.entries(entries)) text = withEntry(text, event, entry);
    if (text !== before) await writeWhole(path, text);
    return text !== before;
  });
}

/** Takes our entries out, and the file too if they were all of it. Answers whether there were any. */
export async function uninstallHooks(path: string, syntax: Syntax = PLAIN_JSON): Promise<boolean> {
  // Taking the lock would make the folder.
  if (ourEntries(await readText(path, syntax)).length === 0) return false;
  await withLock(path, async () => {
    let text = await readText(path, syntax);
    for (const found of ourEntries(text).reverse()) text = withoutEntry(text, found);
    if (text !== EMPTY || (await lstat(path)).isSymbolicLink()) await writeWhole(path, text);
    else await rm(path);
  });
  return true;
}
