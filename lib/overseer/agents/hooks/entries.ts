// The hook entries that call `overseer hook`.
// A host may ask the user again whenever one of them changes, so keep them the same across releases.
import { isObject } from "../../../base/json.ts";
import type { Timeouts } from "./common_events.ts";

/** One command that a host runs. */
export interface HookEntry {
  type: "command";
  command: string;
  timeout: number;
  name?: string;
  statusMessage?: string;
}

/** Our entry for each of a host's events. `program` is the shell's words for `overseer`. */
export type EntriesFor = (program: string) => Record<string, HookEntry>;

/** What the person is told when a hook is missing or dies. */
export const DID_NOT_RUN = "Countersign did not run. See: overseer doctor";

/** Hosts go on in silence after a broken hook, so the shell itself prints `answer` for it. */
export function orIfBroken(
  command: string,
  answer: object = { systemMessage: DID_NOT_RUN },
): string {
  return `${command} || echo '${JSON.stringify(answer)}'`;
}

/** The entries of a host whose time limits are in seconds, and whose review runs at `Stop`. */
export function commonEntries(host: string, timeouts: Timeouts): EntriesFor {
  function entryFor(event: string, command: string, timeout: number): HookEntry {
    if (event !== "Stop") return { type: "command", command, timeout };
    const statusMessage = "Countersign is reviewing the work";
    return { type: "command", command: orIfBroken(command), timeout, statusMessage };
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
  const call = command.replace(
    / \|\| echo '\{[^']*\}'$/,
    (fallback) => fallback.includes(DID_NOT_RUN) ? "" : fallback,
  );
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
