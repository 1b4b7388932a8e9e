// Codex as a host: what its hooks say.
import { type JsonObject, objectOf, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { HookCall, Hooks, Host } from "../../session/host.ts";
import { answer, callOf, type Timeouts, toolsRan, turnEventOf } from "../hooks/common_events.ts";

/** Codex allows the last two no more than this. */
export const TIMEOUTS: Timeouts = {
  UserPromptSubmit: 120,
  PostToolUse: 10,
  Stop: 3600,
  Interrupt: 3,
  SessionEnd: 3,
};

const READ_ONLY = ["view_image"];

/** As much of a tool call as an Observer may know: never its command or its output. */
function toolUseOf(call: JsonObject): ToolUse {
  const name = stringOf(call.tool_name);
  const input = objectOf(call.tool_input);
  const patched = name === "apply_patch"
    ? /^\*\*\* \w+ File: (.+)/m.exec(stringOf(input.command))?.[1]
    : undefined;
  // Codex tells a hook what a tool printed, and not how it ended.
  return { name, path: patched ?? (stringOf(input.path) || undefined), outcome_unknown: true };
}

function eventOf(input: JsonObject): HookCall["event"] | undefined {
  if (input.hook_event_name !== "PostToolUse") return turnEventOf(input);
  return toolsRan(input, { id: input.tool_use_id, tools: [toolUseOf(input)], readOnly: READ_ONLY });
}

export const CODEX_HOST: Host = { name: "codex", title: "Codex", projectFile: ".codex/hooks.json" };

export const CODEX_HOOKS: Omit<Hooks, "setup"> = {
  read: (input) => callOf(input, eventOf(input), TIMEOUTS),
  answer,
  recognizes: (input) => input.turn_id !== undefined,
};
