// The hook entries that call `overseer hook`.
// Codex asks the user again whenever one of them changes, so keep them the same across releases.
import { isObject } from "../../../base/json.ts";
import { type HookEventName, type HostName, HOSTS } from "./hosts.ts";
import { HOOK_TIMEOUT_SECONDS } from "./time_limits.ts";

/** One command that a host runs. */
export interface HookEntry {
  type: "command";
  command: string;
  timeout: number;
  statusMessage?: string;
}

/** Hosts go on in silence when a hook is missing or dies, so the shell itself speaks up. */
const IF_BROKEN = `echo '{"systemMessage":"Countersign did not run. See: overseer doctor"}'`;

/** The entry for one event. `program` is the shell's words for `overseer`. */
export function entryFor(event: HookEventName, program: string): HookEntry {
  const command = `${program} hook`;
  const timeout = HOOK_TIMEOUT_SECONDS[event];
  if (event !== "Stop") return { type: "command", command, timeout };
  return {
    type: "command",
    command: `${command} || ${IF_BROKEN}`,
    timeout,
    statusMessage: "Countersign is reviewing the work",
  };
}

/** A whole hooks file that holds only our entries, as the plugin ships it. */
export function hooksFileFor(name: HostName, program: string): { hooks: Record<string, unknown> } {
  const groups = HOSTS[name].events.map((
    event,
  ) => [event, [{ hooks: [entryFor(event, program)] }]]);
  return { hooks: Object.fromEntries(groups) };
}

/** The words before `hook`, if a command is one that `overseer install` writes. */
export function programOf(command: string): string | undefined {
  const call = command.replace(` || ${IF_BROKEN}`, "");
  const program = /^(.*\boverseer) hook(?: --deadline \S+)?$/.exec(call)?.[1];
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
