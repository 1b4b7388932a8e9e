// Claude Code as a host: what its hooks say.
import type { Env } from "../../../base/env.ts";
import { type JsonObject, objectOf, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { HookCall, Hooks, Host } from "../../session/host.ts";
import {
  answer,
  callOf,
  objectsIn,
  type Timeouts,
  toolsRan,
  turnEventOf,
} from "../hooks/common_events.ts";

/** Its PostToolUse leaves out the calls that failed, and it has no event for an interrupt. */
export const TIMEOUTS: Timeouts = {
  UserPromptSubmit: 120,
  PostToolBatch: 10,
  ConfigChange: 10,
  Stop: 3600,
  StopFailure: 10,
  SessionEnd: 3,
};

const READ_ONLY = ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "ToolSearch"];

/** The tools with which the agent sets a timer that sends a prompt. */
const SCHEDULING = ["CronCreate", "ScheduleWakeup"];

/** How Claude Code wraps what a subagent, a teammate, another Session or an MCP server sent. */
const RELAYED =
  /^\s*(?:Another Claude session |<(?:task-notification|[a-z-]+-message|channel)[\s>])/;

/** Only some versions name a prompt's `source`. */
function isTyped({ source = "user", prompt }: JsonObject): boolean {
  return (source === "user" || source === "sdk") && !RELAYED.test(stringOf(prompt));
}

function promptsIn(timers: unknown): string[] {
  return objectsIn(timers).map(({ prompt }) => stringOf(prompt));
}

/** As much of a tool call as an Observer may know: never its command or its output. */
function toolUseOf(call: JsonObject): ToolUse {
  const name = stringOf(call.tool_name);
  const input = objectOf(call.tool_input);
  const response = stringOf(call.tool_response);
  const exitCode = /^Exit code (\d+)/.exec(response)?.[1];
  if (name === "Bash" && exitCode) return { name, exit_code: Number(exitCode) };
  const path = stringOf(input.file_path ?? input.path) || undefined;
  return { name, path, failed: response.startsWith("<tool_use_error>") };
}

function eventOf(input: JsonObject): HookCall["event"] | undefined {
  const name = input.hook_event_name;
  if (name === "PostToolBatch" || name === "PostToolUse") {
    const calls = name === "PostToolUse" ? [input] : objectsIn(input.tool_calls);
    const tools = calls.map(toolUseOf);
    const timers = calls.filter(({ tool_name }) => SCHEDULING.includes(stringOf(tool_name)));
    const event = toolsRan(input, { id: calls[0]?.tool_use_id, tools, readOnly: READ_ONLY });
    return { ...event, scheduled: promptsIn(timers.map(({ tool_input }) => tool_input)) };
  }
  if (name === "ConfigChange") return { type: "settings" };
  if (name === "StopFailure" && input.agent_id === undefined) {
    const reason = `the agent's provider failed (${stringOf(input.error)})`;
    return { type: "cut", status: "incomplete", reason };
  }

  const event = turnEventOf(input);
  if (event?.type === "prompt") return { ...event, byPerson: isTyped(input) };
  if (event?.type !== "stop") return event;
  // A shell in the background may be a server that never ends, so only agents are waited for.
  const subagentsRunning = objectsIn(input.background_tasks)
    .some(({ type, status }) => type === "subagent" && status === "running");
  return { ...event, subagentsRunning, scheduled: promptsIn(input.session_crons) };
}

function read(input: JsonObject, env: Env): HookCall | undefined {
  const call = callOf(input, eventOf(input), TIMEOUTS);
  // Its hooks run wherever the agent's last `cd` went.
  const project = env.CLAUDE_PROJECT_DIR;
  return call && { ...call, project: project || call.cwd, hostPid: Number(env.CLAUDE_PID) };
}

export const CLAUDE_HOST = {
  name: "claude",
  title: "Claude Code",
  projectFile: ".claude/settings.json",
  personalFile: ".claude/settings.local.json",
} satisfies Host;

export const CLAUDE_HOOKS: Omit<Hooks, "setup"> = {
  read,
  answer,
  // Its variables prove nothing, because another host may run inside it.
  recognizes: (input) => input.turn_id === undefined,
};
