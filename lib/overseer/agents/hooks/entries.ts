// The hook entries that call `overseer hook`.
// A host may ask the user again whenever one of them changes, so keep them the same across releases.
import { isObject } from "../../../base/json.ts";
import type { Timeouts } from "./common_events.ts";

/** One command that a host runs. */
export interface HookEntry {
  type: "command";
  command: string;
  timeout: number;
  statusMessage?: string;
}

/** Our entry for each of a host's events. `program` is the shell's words for `overseer`. */
export type EntriesFor = (program: string) => Record<string, HookEntry>;

/** Hosts go on in silence when a hook is missing or dies, so the shell itself speaks up. */
const IF_BROKEN = `echo '{"systemMessage":"Countersign did not run. See: overseer doctor"}'`;

/** The entries of a host whose time limits are in seconds, and whose review runs at `Stop`. */
export function commonEntries(host: string, timeouts: Timeouts): EntriesFor {
  function entryFor(event: string, command: string, timeout: number): HookEntry {
    if (event !== "Stop") return { type: "command", command, timeout };
    const statusMessage = "Countersign is reviewing the work";
    return { type: "command", command: `${command} || ${IF_BROKEN}`, timeout, statusMessage };
  }
  return (program) => {
    const command = `${program} hook --host ${host}`;
    const entries = Object.entries(timeouts)
      .map(([event, timeout]) => [event, entryFor(event, command, timeout)]);
    return Object.fromEntries(entries);
  };
}

/** An entry as it was written before hooks named their host. It still works, and is still trusted. */
export function withoutHostName(entry: HookEntry): HookEntry {
  return { ...entry, command: entry.command.replace(/ hook --host \S+/, " hook") };
}

/** The words before `hook`, if a command is one that `overseer install` writes. */
export function programOf(command: string): string | undefined {
  const call = command.replace(` || ${IF_BROKEN}`, "");
  const program = /^(.*\boverseer) hook(?: --(?:host|deadline) [\w.-]+)*$/.exec(call)?.[1];
  // A line that also runs something else is the user's own, and is never rewritten.
  const unquoted = program?.replace(/\\.|'[^']*'|"[^"]*"/g, "") ?? "";
  const isOurs = /(?<![\w-])overseer$/.test(unquoted) && !/[;&|]/.test(unquoted);
  return isOurs ? program : undefined;
}

/** Whether an entry of a settings file calls `overseer hook`. */
export function isOurEntry(entry: unknown): entry is HookEntry {
  return isObject(entry) && typeof entry.command === "string" &&
    programOf(entry.command) !== undefined;
}
