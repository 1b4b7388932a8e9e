import type { HookCall } from "../../session/host.ts";

/** The one line of JSON that a hook sends to its Session's daemon. A `SessionReply` comes back. */
export interface DaemonRequest {
  /** The host's id for the Session. */
  session: string;
  call: Pick<HookCall, "project" | "cwd" | "event"> & { host: string };
  /** The host's process, or a shell between it and the hook. */
  hostPid: number;
  /** When the hook's process started. Times are in milliseconds since 1970. */
  startedAt: number;
  /** When the hook stops waiting, and what it then tells the person. */
  deadline: { at: number; reason: string };
}
