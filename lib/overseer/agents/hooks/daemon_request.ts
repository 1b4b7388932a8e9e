import type { SessionCall } from "../../session/calls.ts";

/** Claude Code is about to take up a settings file that has changed. */
export interface SettingsChanged {
  type: "settings";
}

/** What a hook asks. The keeper answers for settings itself, and hands the rest to the Session. */
export interface HookCall extends Omit<SessionCall, "event"> {
  event: SessionCall["event"] | SettingsChanged;
}

/** The one line of JSON that a hook sends to its Session's keeper. A `SessionReply` comes back. */
export interface KeeperRequest {
  /** The host's id for the Session. */
  session: string;
  call: HookCall;
  /** The host's process, or a shell between it and the hook. */
  hostPid: number;
  /** When the hook's process started. Times are in milliseconds since 1970. */
  startedAt: number;
  /** When the hook stops waiting, and what it then tells the person. */
  deadline: { at: number; reason: string };
}
