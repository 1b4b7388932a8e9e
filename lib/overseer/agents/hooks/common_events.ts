// The hook input and output that several hosts have in common. Each adds its own events to it.
import { isObject, type JsonObject, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { SessionReply, ToolsRan } from "../../session/calls.ts";
import type { HookCall, HookOutput } from "../../session/host.ts";

/** How long a host lets each of its hooks run, in seconds, by the event's name. */
export type Timeouts = Readonly<Record<string, number>>;

/** The time limit of an event that a user wired up by hand. */
const OTHER_EVENT_SECONDS = 10;

/** The objects in a member of a hook's input that should be a list. */
export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** `readOnly` names the host's tools that change nothing. Any other may. */
export function toolsRan(
  input: JsonObject,
  { id, tools, readOnly }: { id: unknown; tools: ToolUse[]; readOnly: readonly string[] },
): ToolsRan {
  return {
    type: "tools",
    id: stringOf(id),
    turn: { tools },
    mayWrite: tools.some(({ name }) => !readOnly.includes(name)),
    bySubagent: input.agent_id !== undefined,
  };
}

/**
 * For a host that hands the reasons of all its stop hooks on as one prompt: whether ours is among
 * them. It need not be the first.
 */
export function holdsOurMessage(prompt: string): boolean {
  return /^\[Oversight\]/m.test(prompt);
}

/** The events that begin and end a turn. */
export function turnEventOf(input: JsonObject): HookCall["event"] | undefined {
  // A subagent's prompt and end carry its parent's id, but they are not the Session's.
  if (input.agent_id !== undefined) return undefined;
  switch (input.hook_event_name) {
    case "UserPromptSubmit":
      return { type: "prompt", text: stringOf(input.prompt), byPerson: true };
    case "Stop": {
      const message = stringOf(input.last_assistant_message);
      return { type: "stop", message, subagentsRunning: false };
    }
    case "Interrupt":
      return { type: "cut", status: "cancelled", reason: "the turn was interrupted" };
    case "SessionEnd": {
      const reason = "the Session ended before the review";
      return { type: "cut", status: "cancelled", reason, final: true };
    }
  }
}

/** The call for an event. Throws if the input names no Session. */
export function callOf(
  input: JsonObject,
  event: HookCall["event"] | undefined,
  timeouts: Timeouts,
): HookCall | undefined {
  const session = stringOf(input.session_id);
  if (!session) throw new Error("the hook's input names no Session");
  const cwd = stringOf(input.cwd);
  const timeoutSeconds = timeouts[stringOf(input.hook_event_name)] ?? OTHER_EVENT_SECONDS;
  return event && { session, project: cwd, cwd, event, timeoutSeconds };
}

/** A reply as these hosts read it. */
export function answer(reply: SessionReply, input: JsonObject): HookOutput {
  if (input.hook_event_name !== "SessionEnd") return jsonAnswer(reply, input);
  // When a Session is over, all that a host still shows is the stderr of a hook that failed.
  return { stdout: "", stderr: reply.tell ? `${reply.tell}\n` : "" };
}

/** The same for a host that reads JSON at every event. */
export function jsonAnswer(
  { tell, advise, sendBack }: SessionReply,
  input: JsonObject,
): HookOutput {
  const hookEventName = input.hook_event_name;
  // A host may let the agent go if a block has any key that it does not know.
  const json = JSON.stringify({
    systemMessage: tell,
    decision: sendBack && "block",
    reason: sendBack,
    hookSpecificOutput: advise && { hookEventName, additionalContext: advise },
  });
  return { stdout: json === "{}" ? "" : `${json}\n`, stderr: "" };
}
