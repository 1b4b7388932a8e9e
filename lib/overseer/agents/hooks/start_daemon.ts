// Starts the process that serves a Session's turn.
import { existsSync, mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../../../base/env.ts";
import { SESSION_FILE } from "../../session/folder.ts";
import { startDetached } from "../../../platform/detached.ts";
import { connectIn } from "../../../platform/local_socket.ts";
import { isAlive } from "../../../platform/owner.ts";
import { agentEnv } from "../../observers/agent_environment.ts";
import type { DaemonRequest } from "./daemon_request.ts";

const POLL_MS = 5;

/** Starts a daemon and connects to it. Gives undefined if the call needs none. */
export async function startDaemon(
  folder: string,
  { call, session, deadline }: DaemonRequest,
  self: readonly string[],
  env: Env,
): Promise<Socket | undefined> {
  const hasBegun = existsSync(join(folder, SESSION_FILE));
  if (call.event.type === "cut" && !hasBegun) return undefined;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = join(folder, "daemon.log");
  // The mark also keeps an agent that the verify command starts from setting off our hooks.
  const words = [...self, "overseer", "hook", `--keep=${session}`];
  const daemon = await startDetached(words, { env: agentEnv(env), log });
  daemon.release();

  while (Date.now() < deadline.at) {
    const running = await isAlive({ pid: daemon.pid, started: null });
    // One that has ended may have given way to another, which a second copy of this hook started.
    const socket = await connectIn(folder);
    if (socket) return socket;
    if (!running) break;
    await sleep(POLL_MS);
  }
  throw new Error(`the process that oversees this Session did not start: see ${log}`);
}
