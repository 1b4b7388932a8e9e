// Reads what Claude Code or Codex hands a hook.
import type { Env } from "../../../base/env.ts";
import { isObject, type JsonObject } from "../../../base/json.ts";
import type { ToolsRan } from "../../session/calls.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { HostName } from "./hosts.ts";
import type { HookCall } from "./daemon_request.ts";

/** The hosts' own tools that change nothing. Any other may. */
const READ_ONLY = ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "ToolSearch", "view_image"];

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** As much of a tool call as an Observer may know: never its command or its output. */
function toolUseOf(call: JsonObject, host: HostName): ToolUse {
  const name = textOf(call.tool_name);
  const input = isObject(call.tool_input) ? call.tool_input : {};
  const response = textOf(call.tool_response);
  const patched = name === "apply_patch"
    ? /^\*\*\* \w+ File: (.+)/m.exec(textOf(input.command))?.[1]
    : undefined;
  const path = patched ?? (textOf(input.file_path ?? input.path) || undefined);
  // Codex tells a hook what a tool printed, and not how it ended.
  if (host === "codex") return { name, path, outcome_unknown: true };

  const exitCode = /^Exit code (\d+)/.exec(response)?.[1];
  if (name === "Bash" && exitCode) return { name, exit_code: Number(exitCode) };
  return { name, path, failed: response.startsWith("<tool_use_error>") };
}

function toolsRan(calls: JsonObject[], input: JsonObject, host: HostName): ToolsRan {
  const tools = calls.map((call) => toolUseOf(call, host));
  return {
    type: "tools",
    id: textOf(calls[0]?.tool_use_id),
    turn: { tools },
    mayWrite: tools.some(({ name }) => !READ_ONLY.includes(name)),
    bySubagent: input.agent_id !== undefined,
  };
}

function eventOf(input: JsonObject, host: HostName): HookCall["event"] | undefined {
  if (input.hook_event_name === "PostToolUse") return toolsRan([input], input, host);
  if (input.hook_event_name === "PostToolBatch") {
    return toolsRan(objectsIn(input.tool_calls), input, host);
  }
  if (input.hook_event_name === "ConfigChange") return { type: "settings" };
  // A subagent's prompt and end carry its parent's id, but they are not the Session's.
  if (input.agent_id !== undefined) return undefined;

  switch (input.hook_event_name) {
    case "UserPromptSubmit": {
      const text = textOf(input.prompt);
      return { type: "prompt", text, byPerson: !text.startsWith("<task-notification>") };
    }
    case "Stop": {
      // A shell in the background may be a server that never ends, so only agents are waited for.
      const subagentsRunning = objectsIn(input.background_tasks)
        .some(({ type, status }) => type === "subagent" && status === "running");
      return { type: "stop", message: textOf(input.last_assistant_message), subagentsRunning };
    }
    case "StopFailure": {
      const reason = `the agent's provider failed (${textOf(input.error)})`;
      return { type: "cut", status: "incomplete", reason };
    }
    case "Interrupt":
      return { type: "cut", status: "cancelled", reason: "the turn was interrupted" };
    case "SessionEnd": {
      const reason = "the Session ended before the review";
      return { type: "cut", status: "cancelled", reason, final: true };
    }
  }
}

/** What a hook's input means to its Session. Undefined for an event that means nothing to it. */
export function callOf(input: JsonObject, env: Env): HookCall | undefined {
  // Codex leaves no mark in the environment, and one of the two may run inside the other.
  const host = input.turn_id === undefined ? "claude" : "codex";
  const event = eventOf(input, host);
  const cwd = textOf(input.cwd);
  const project = (host === "claude" && env.CLAUDE_PROJECT_DIR) || cwd;
  return event && { host, project, cwd, event };
}
