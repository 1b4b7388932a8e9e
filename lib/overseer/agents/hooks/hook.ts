// One call of `overseer hook`. It hands the event to the Session's keeper and prints the reply.
// It runs after every tool call, so it imports next to nothing.
import type { Socket } from "node:net";
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import { isObject, type JsonObject, parseJson } from "../../../base/json.ts";
import { notReviewed, type SessionReply } from "../../session/calls.ts";
import { sessionFolder } from "../../session/folder.ts";
import { connectIn, firstLine } from "../../../platform/local_socket.ts";
import { NESTED } from "../../observers/agent_environment.ts";
import { callOf } from "./hook_input.ts";
import type { HookEventName } from "./hosts.ts";
import type { KeeperRequest } from "./daemon_request.ts";
import { deadlineSeconds } from "./time_limits.ts";

/** A keeper may be on its way out as we call, or may have been killed. A new one takes over. */
const TRIES = 2;
/** With no keeper there is no turn, and these begin none. */
const ONLY_WITHIN_A_TURN = ["tools", "settings"];

/** What a hook knows of its own process. */
export interface HookProcess {
  env: Env;
  /** The words that start `countersign`. */
  self(): readonly string[];
  parentPid: number;
  /** When the process started, in milliseconds since 1970. */
  startedAt: number;
  /** In place of the event's own deadline. */
  deadlineSeconds?: number;
}

/** What the process prints. Its exit code is 0 unless there is text for stderr. */
export interface HookOutput {
  stdout: string;
  stderr: string;
}

function outputOf(eventName: string, { tell, advise, sendBack }: SessionReply): HookOutput {
  // When a Session is over, all that a host still shows is the stderr of a hook that failed.
  if (eventName === "SessionEnd") return { stdout: "", stderr: tell ? `${tell}\n` : "" };
  // Codex lets the agent go if a block has any key that it does not know.
  const json = JSON.stringify({
    systemMessage: tell,
    decision: sendBack && "block",
    reason: sendBack,
    hookSpecificOutput: advise && { hookEventName: eventName, additionalContext: advise },
  });
  return { stdout: json === "{}" ? "" : `${json}\n`, stderr: "" };
}

async function askKeeper(
  request: KeeperRequest,
  hook: HookProcess,
  onConnect: (socket: Socket) => void,
): Promise<SessionReply> {
  const folder = sessionFolder(hook.env, request.session);
  for (let tries = 0; tries < TRIES; tries++) {
    let socket = await connectIn(folder);
    if (!socket && ONLY_WITHIN_A_TURN.includes(request.call.event.type)) return {};
    if (!socket) {
      const { startKeeper } = await import("./start_daemon.ts");
      socket = await startKeeper(folder, request, hook.self(), hook.env);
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

async function replyTo(input: JsonObject, hook: HookProcess): Promise<SessionReply> {
  const call = callOf(input, hook.env);
  if (!call) return {};
  const seconds = hook.deadlineSeconds ?? deadlineSeconds(input.hook_event_name as HookEventName);
  const request: KeeperRequest = {
    session: input.session_id as string,
    call,
    hostPid: (call.host === "claude" && Number(hook.env.CLAUDE_PID)) || hook.parentPid,
    startedAt: hook.startedAt,
    deadline: { at: Date.now() + seconds * 1000, reason: `there was no answer in ${seconds} s` },
  };

  let socket: Socket | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const tooLate = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(request.deadline.reason)), seconds * 1000);
  });
  try {
    return await Promise.race([askKeeper(request, hook, (opened) => socket = opened), tooLate]);
  } finally {
    clearTimeout(timer);
    socket?.destroy();
  }
}

/** Serves one hook call. It never throws, and never hands a failure of ours to the agent as work. */
export async function serveHook(stdin: string, hook: HookProcess): Promise<HookOutput> {
  if (hook.env[NESTED]) return outputOf("", {});
  const input = parseJson(stdin);
  if (!isObject(input) || !input.session_id || typeof input.session_id !== "string") {
    const cause = "the hook's input is not that of Claude Code or Codex";
    return outputOf("", { tell: notReviewed(cause) });
  }

  const eventName = String(input.hook_event_name);
  try {
    return outputOf(eventName, await replyTo(input, hook));
  } catch (error) {
    // Only a stop decides. It follows, and looks at everything that other hooks have missed.
    if (eventName !== "Stop" && eventName !== "UserPromptSubmit") return outputOf(eventName, {});
    const { failureLine } = await import("./failure_line.ts");
    return outputOf(eventName, { tell: failureLine(eventName, messageOf(error), hook.env) });
  }
}
