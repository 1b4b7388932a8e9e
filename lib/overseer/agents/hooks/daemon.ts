// The process that stays for one turn of a Session. Hooks come and go, but Observers run between them.
import { createServer, type Socket } from "node:net";
import type { CutShort, SessionReply } from "../../session/calls.ts";
import { sessionFolder } from "../../session/folder.ts";
import { Session } from "../../session/session.ts";
import type { Surroundings } from "../../session/session_task.ts";
import { firstLine, listenIn } from "../../../platform/local_socket.ts";
import { isAlive } from "../../../platform/owner.ts";
import type { DaemonRequest } from "./daemon_request.ts";
import { fitReply } from "./long_text.ts";
import { SettingsGuard } from "./settings_guard.ts";

const LOOK_AROUND_MS = 1000;
/** How long the hook that started this process has to call it. */
const FIRST_CALL_MS = 30_000;
/** A host may say nothing of an interrupt, so a turn that has gone quiet is closed after this. */
const QUIET_MS = 60 * 60 * 1000;

function cutShort(reason: string): CutShort {
  return { type: "cut", status: "cancelled", reason };
}

/** Serves a Session's hooks until its turn is over. */
export async function serveSession(id: string, around: Surroundings): Promise<void> {
  const { env, hosts } = around;
  const folder = sessionFolder(env, id);
  const session = new Session({ ...around, id, folder });
  const guard = new SettingsGuard(env);
  const server = createServer((socket) => void talk(socket));
  let callers = 0;
  let lastCallAt: number | undefined;
  let lastPid: number | undefined;
  let hostPid: number | undefined;

  async function answer(request: DaemonRequest, socket: Socket): Promise<SessionReply> {
    // A shell lives for one hook, so a parent that is seen twice is the host itself.
    if (request.hostPid === lastPid) hostPid = lastPid;
    lastPid = request.hostPid;

    const hookGone = new AbortController();
    socket.once("close", () => {
      const timedOut = Date.now() >= request.deadline.at;
      const killed = "an interrupt, or the host's time limit for hooks, cut the review short";
      hookGone.abort(timedOut ? request.deadline.reason : killed);
    });
    const { event, ...place } = request.call;
    if (event.type === "settings") {
      return guard.settingsChanged(hosts.find(({ name }) => name === place.host), place.project);
    }
    const served = await session.serve({ ...place, event }, request.startedAt, hookGone.signal);
    const reply = { tell: served.tell, advise: served.advise, sendBack: served.sendBack };
    return fitReply(event.type === "stop" ? guard.withWarning(reply) : reply, folder);
  }

  async function talk(socket: Socket): Promise<void> {
    callers++;
    try {
      const line = await firstLine(socket);
      if (line === undefined) return;
      const reply = await answer(JSON.parse(line), socket);
      socket.end(`${JSON.stringify(reply)}\n`);
      lastCallAt = Date.now();
    } finally {
      callers--;
    }
    await leaveIfDone();
  }

  async function leaveIfDone(): Promise<void> {
    const turnIsOver = await session.turnIsOver();
    if (turnIsOver && callers === 0 && server.listening) server.close();
  }

  const startedAt = Date.now();
  async function lookAround(): Promise<void> {
    if (callers > 0) return;
    if (lastCallAt === undefined) {
      if (Date.now() - startedAt > FIRST_CALL_MS) server.close();
      return;
    }
    if (hostPid && !await isAlive({ pid: hostPid, started: null })) {
      await session.abandon(cutShort("the host ended before the review"));
    } else if (Date.now() - lastCallAt > QUIET_MS) {
      await session.abandon(cutShort("the turn went quiet for an hour"));
    }
    await leaveIfDone();
  }

  if (!await listenIn(folder, server)) return;
  const timer = setInterval(lookAround, LOOK_AROUND_MS);
  await new Promise((resolve) => server.once("close", resolve));
  clearInterval(timer);
}
