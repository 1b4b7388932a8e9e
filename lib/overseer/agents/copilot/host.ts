// Copilot CLI as a host: what its hooks say.
import { isObject, type JsonObject, objectOf, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { SessionReply } from "../../session/calls.ts";
import type { HookCall, HookOutput, Hooks, Host } from "../../session/host.ts";
import {
  callOf,
  holdsOurMessage,
  type Timeouts,
  toolsRan,
  turnEventOf,
} from "../hooks/common_events.ts";

/** Under these names it sends the members that other hosts do. It has no event for an interrupt. */
export const TIMEOUTS: Timeouts = {
  UserPromptSubmit: 120,
  PostToolUse: 10,
  PostToolUseFailure: 10,
  Stop: 3600,
  ErrorOccurred: 10,
  SessionEnd: 10,
};

const SHOW_WARNING = 2;

const READ_ONLY = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];

/** How it begins a prompt from work in the background, a timer, another Session or its autopilot. */
const RELAYED =
  /^\s*(?:<system_\w+>|\[Scheduled prompt #|\[Message from |You have not yet marked the task )/;

/** As much of a tool call as an Observer may know: never its command or its output. */
function toolUseOf(call: JsonObject): ToolUse {
  const name = stringOf(call.tool_name);
  const input = objectOf(call.tool_input);
  const result = isObject(call.tool_result) ? stringOf(call.tool_result.text_result_for_llm) : "";
  const exitCode = /with exit code (\d+)>\s*$/.exec(result)?.[1];
  if (name === "Bash" && exitCode) return { name, exit_code: Number(exitCode) };
  const path = stringOf(input.path ?? input.file_path) || undefined;
  return { name, path, failed: call.error !== undefined };
}

async function eventOf(input: JsonObject): Promise<HookCall["event"] | undefined> {
  const name = input.hook_event_name;
  if (name === "PostToolUse" || name === "PostToolUseFailure") {
    const { timestamp, tool_name, tool_input } = input;
    const event = toolsRan(input, {
      id: timestamp,
      tools: [toolUseOf(input)],
      readOnly: READ_ONLY,
    });
    const setsTimer = tool_name === "manage_schedule" && isObject(tool_input);
    return { ...event, scheduled: setsTimer ? [stringOf(tool_input.prompt)] : [] };
  }
  if (name === "ErrorOccurred") {
    const endsTurn = input.recoverable === false && input.error_context === "model_call";
    if (!endsTurn || input.agent_id !== undefined) return undefined;
    return { type: "cut", status: "incomplete", reason: "the agent's provider failed" };
  }

  const event = turnEventOf(input);
  if (event?.type === "prompt") {
    return { ...event, byPerson: !RELAYED.test(event.text) && !holdsOurMessage(event.text) };
  }
  if (event?.type !== "stop") return event;
  const { readStop } = await import("./transcript.ts");
  return await readStop(stringOf(input.transcript_path), Date.parse(stringOf(input.timestamp)));
}

async function read(input: JsonObject): Promise<HookCall | undefined> {
  const call = callOf(input, await eventOf(input), TIMEOUTS);
  return call && {
    ...call,
    // A subagent has a Session of its own.
    session: stringOf(input.parent_agent_id) || call.session,
    firedAt: Date.parse(stringOf(input.timestamp)),
  };
}

/** It ignores `systemMessage`, but shows the person a line of progress. */
export function progress(message: string): JsonObject {
  return { type: "progress", message };
}

function answer({ tell, advise, sendBack }: SessionReply, input: JsonObject): HookOutput {
  // Its JSON output leaves progress out, so work that is not accepted ends with a warning.
  if (tell && input.hook_event_name === "SessionEnd") {
    return { stdout: "", stderr: `${tell}\n`, exitCode: SHOW_WARNING };
  }
  const lines = [
    tell && progress(tell),
    advise && { additionalContext: advise },
    sendBack && { decision: "block", reason: sendBack },
  ];
  const stdout = lines.filter(Boolean).map((line) => `${JSON.stringify(line)}\n`).join("");
  return { stdout, stderr: "" };
}

export const COPILOT_HOST: Host = {
  name: "copilot",
  title: "Copilot CLI",
  observer: "api",
  projectFile: ".github/hooks/countersign.json",
};

export const COPILOT_HOOKS: Omit<Hooks, "setup"> = {
  read,
  answer,
  // Its variable alone proves nothing, because another host may run inside it.
  borrows: (input, env) => env.COPILOT_PROJECT_DIR !== undefined && input.timestamp !== undefined,
};
