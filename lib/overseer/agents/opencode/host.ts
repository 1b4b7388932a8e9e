// OpenCode as a host. It has no command hooks, so this reads what ./plugin.js sends.
import { type JsonObject, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { HookCall, Hooks, Host } from "../../session/host.ts";
import { callOf, type Timeouts, toolsRan, turnEventOf } from "../hooks/common_events.ts";

/** OpenCode sets no limits of its own. */
const TIMEOUTS: Timeouts = {
  UserPromptSubmit: 120,
  PostToolUse: 10,
  Stop: 3600,
  SessionEnd: 10,
};

const READ_ONLY = ["read", "grep", "glob", "webfetch", "websearch", "todowrite"];

/** `opencode run` puts an argument that has a space in quotes. */
function unquoted(prompt: string): string {
  return /^"((?:\\"|[^"])*)"$/.exec(prompt)?.[1]?.replaceAll('\\"', '"') ?? prompt;
}

function toolUseOf({ tool_name, path, exit_code }: JsonObject): ToolUse {
  const name = stringOf(tool_name);
  if (typeof exit_code === "number") return { name, exit_code };
  return { name, path: stringOf(path) || undefined, failed: false };
}

function eventOf(input: JsonObject): HookCall["event"] | undefined {
  if (input.hook_event_name === "PostToolUse") {
    const tools = [toolUseOf(input)];
    return toolsRan(input, { id: input.tool_use_id, tools, readOnly: READ_ONLY });
  }
  if (input.hook_event_name === "StopFailure") {
    const reason = `the agent's provider failed (${stringOf(input.error)})`;
    return { type: "cut", status: "incomplete", reason };
  }
  const event = turnEventOf(input);
  if (event?.type === "prompt") {
    return { ...event, text: unquoted(event.text), byPerson: input.typed === true };
  }
  if (event?.type !== "stop") return event;
  return { ...event, subagentsRunning: input.subagents_running === true };
}

export const OPENCODE_HOST: Host = {
  name: "opencode",
  title: "OpenCode",
  observer: "api",
  projectFile: ".opencode/plugins/countersign.js",
  personalFile: ".opencode/.gitignore",
};

export const OPENCODE_HOOKS: Omit<Hooks, "setup"> = {
  read: (input) => callOf(input, eventOf(input), TIMEOUTS),
  answer: ({ tell, advise, sendBack }) => ({
    stdout: `${JSON.stringify({ tell, advise, sendBack })}\n`,
    stderr: "",
  }),
};
