// Puts our entries into a host's settings file and takes them out, changing nothing else.
import { isUtf8 } from "node:buffer";
import {
  chmod,
  lstat,
  mkdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../../../base/errors.ts";
import { randomHex } from "../../../base/ids.ts";
import { isObject, type JsonObject, parseJson, sameJson } from "../../../base/json.ts";
import { FILE_WORDS } from "../../../base/user_files/file_words.ts";
import { invalidFile } from "../../../base/user_files/problems.ts";
import { entryFor, type HookEntry, isOurEntry } from "./entries.ts";
import { type HookEventName, type HostName, HOSTS } from "./hosts.ts";
import { append, type JsonPath, lineOfMistake, remove, repeatedKey, replace } from "./json_text.ts";

const EMPTY = "{}\n";

/** One of our entries in a file. */
export interface FoundEntry {
  event: string;
  entry: HookEntry;
  path: JsonPath;
}

/** Reads a settings file. One that is absent or blank is `{}`. Throws `invalid_file`. */
async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => {
    if (codeOf(error) === "ENOENT") return new Uint8Array();
    throw invalidFile({ path, message: `cannot be read: ${messageOf(error)}` });
  });
  if (!isUtf8(bytes) || bytes.includes(0)) throw invalidFile({ path, message: FILE_WORDS.notText });
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") return EMPTY;
  requireHooksShape(text, path);
  return text;
}

function requireHooksShape(text: string, path: string): void {
  function refuse(what: string, line?: number): never {
    throw invalidFile({ path, line, message: `${what}: mend it first. It was left as it is` });
  }
  const settings = parseJson(text);
  if (settings === undefined) {
    refuse("this is not JSON, which has no comments and no comma at an end", lineOfMistake(text));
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
  return JSON.parse(text).hooks;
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

/** Ours goes last, because Codex remembers its trust in the user's own hooks by their position. */
function withEntry(text: string, event: HookEventName, entry: HookEntry): string {
  const found = ourEntries(text).find((each) => each.event === event);
  if (found) return sameJson(found.entry, entry) ? text : replace(text, found.path, entry);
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

/** A settings file, and our entries in it. Throws `invalid_file`. */
export async function readHooksFile(
  path: string,
): Promise<{ settings: JsonObject; entries: FoundEntry[] }> {
  const text = await readText(path);
  return { settings: JSON.parse(text), entries: ourEntries(text) };
}

/** Adds our entries, or brings them up to date. Answers whether the file changed. */
export async function installHooks(
  name: HostName,
  path: string,
  program: string,
): Promise<boolean> {
  const before = await readText(path);
  let text = before;
  for (const event of HOSTS[name].events) text = withEntry(text, event, entryFor(event, program));
  if (text === before) return false;
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, text);
  return true;
}

/** Takes our entries out, and the file too if they were all of it. Answers whether there were any. */
export async function uninstallHooks(path: string): Promise<boolean> {
  const before = await readText(path);
  let text = before;
  for (const found of ourEntries(before).reverse()) text = withoutEntry(text, found);
  if (text === before) return false;
  if (text !== EMPTY || (await lstat(path)).isSymbolicLink()) await replaceFile(path, text);
  else await rm(path);
  return true;
}

/** Hosts watch this file, so it changes in one step. A link to it and its mode stay as they are. */
async function replaceFile(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const mode = (await stat(target).catch(() => undefined))?.mode;
  const draft = `${target}.${randomHex(4)}`;
  try {
    await writeFile(draft, text, { mode });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
