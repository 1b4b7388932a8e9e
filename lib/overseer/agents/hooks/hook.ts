// One call of `overseer hook`. It hands the event to the Session's daemon and prints the reply.
// It runs after every tool call, so it imports next to nothing.
import type { Socket } from "node:net";
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import { objectOf, parseJson } from "../../../base/json.ts";
import { notReviewed, type SessionReply } from "../../session/calls.ts";
import { sessionFolder } from "../../session/folder.ts";
import type { HookCall, HookedHost, HookOutput } from "../../session/host.ts";
import { connectIn, firstLine } from "../../../platform/local_socket.ts";
import { NESTED } from "../../observers/agent_environment.ts";
import type { DaemonRequest } from "./daemon_request.ts";

/** A daemon may be on its way out as we call, or may have been killed. A new one takes over. */
const TRIES = 2;
/** With no daemon there is no turn, and these begin none. */
const ONLY_WITHIN_A_TURN = ["tools", "settings"];
/** A hook gives up before its host does, because a host that ends a hook tells nobody. */
const SHARE_OF_TIMEOUT = 0.9;

/** What a hook knows of its own process. */
export interface HookProcess {
  env: Env;
  hosts: readonly HookedHost[];
  /** What `--host` names. Older entries name none. */
  hostName?: string;
  /** The words that start `countersign`. */
  self(): readonly string[];
  parentPid: number;
  /** When the process started, in milliseconds since 1970. */
  startedAt: number;
  /** In place of the event's own deadline. */
  deadlineSeconds?: number;
}

async function askDaemon(
  request: DaemonRequest,
  hook: HookProcess,
  onConnect: (socket: Socket) => void,
): Promise<SessionReply> {
  const folder = sessionFolder(hook.env, request.session);
  for (let tries = 0; tries < TRIES; tries++) {
    let socket = await connectIn(folder);
    if (!socket && ONLY_WITHIN_A_TURN.includes(request.call.event.type)) return {};
    if (!socket) {
      const { startDaemon } = await import("./start_daemon.ts");
      socket = await startDaemon(folder, request, hook.self(), hook.env);
    }
    if (!socket) return {};
    onConnect(socket);
    socket.write(`${JSON.stringify(request)}\n`);
    const line = await firstLine(socket);
    socket.destroy();
    if (line !== undefined) return JSON.parse(line);
  }
  throw new Error(`the process that oversees this Session died: see ${folder}`);
}

async function replyTo(call: HookCall, host: string, hook: HookProcess): Promise<SessionReply> {
  const { session, project, cwd, event } = call;
  const seconds = hook.deadlineSeconds ?? call.timeoutSeconds * SHARE_OF_TIMEOUT;
  const request: DaemonRequest = {
    session,
    call: { host, project, cwd, event },
    hostPid: call.hostPid || hook.parentPid,
    startedAt: call.firedAt || hook.startedAt,
    deadline: { at: Date.now() + seconds * 1000, reason: `there was no answer in ${seconds} s` },
  };

  let socket: Socket | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const tooLate = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(request.deadline.reason)), seconds * 1000);
  });
  try {
    return await Promise.race([askDaemon(request, hook, (opened) => socket = opened), tooLate]);
  } finally {
    clearTimeout(timer);
    socket?.destroy();
  }
}

/** Serves one hook call. It never throws, and never hands a failure of ours to the agent as work. */
export async function serveHook(stdin: string, hook: HookProcess): Promise<HookOutput> {
  const { env, hosts, hostName } = hook;
  const parsed = parseJson(stdin);
  const input = objectOf(parsed);
  const host = hosts.find(({ name, hooks }) =>
    hostName === undefined ? hooks.recognizes?.(input) : name === hostName
  );
  if (!host) {
    const known = hosts.map(({ name }) => name).join(", ");
    return { stdout: "", stderr: `${notReviewed(`the hook's --host must be one of ${known}`)}\n` };
  }
  const { name, hooks } = host;
  const isBorrowed = hosts.some((other) => other !== host && other.hooks.borrows?.(input, env));
  if (env[NESTED] || isBorrowed) return hooks.answer({}, input);

  let call: HookCall | undefined;
  try {
    call = await hooks.read(input, env);
    return hooks.answer(call ? await replyTo(call, name, hook) : {}, input);
  } catch (error) {
    // Only a stop decides. It follows, and looks at everything that other hooks have missed.
    const type = call?.event.type ?? "stop";
    if (type !== "stop" && type !== "prompt") return hooks.answer({}, input);
    const { failureLine } = await import("./failure_line.ts");
    return hooks.answer({ tell: failureLine(type, messageOf(error), env) }, input);
  }
}
