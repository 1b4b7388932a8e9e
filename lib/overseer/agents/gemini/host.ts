// Gemini CLI as a host: what its hooks say.
import { type JsonObject, objectOf, stringOf } from "../../../base/json.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { Prompted } from "../../session/calls.ts";
import type { HookCall, Hooks, Host } from "../../session/host.ts";
import {
  callOf,
  holdsOurMessage,
  jsonAnswer,
  type Timeouts,
  toolsRan,
  turnEventOf,
} from "../hooks/common_events.ts";

/** It has no event for an interrupt or for a provider's failure. */
export const TIMEOUTS: Timeouts = {
  BeforeAgent: 120,
  AfterTool: 10,
  AfterAgent: 3600,
  SessionEnd: 10,
};

const READ_ONLY = [
  "read_file",
  "read_many_files",
  "list_directory",
  "glob",
  "grep_search",
  "web_fetch",
  "google_web_search",
];

/** What it adds to the typed words: another hook's text before them, and each `@file` after them. */
const ADDED = /^<hook_context>[^]*?<\/hook_context>|--- Content from referenced files ---[^]*/g;

function promptOf(prompt: string): Prompted {
  const text = prompt.replace(ADDED, "").trim();
  // A turn that begins with a tool's result has no text.
  return { type: "prompt", text, byPerson: text !== "" && !holdsOurMessage(text) };
}

/** As much of a tool call as an Observer may know: never its command or its output. */
function toolUseOf(call: JsonObject): ToolUse {
  const name = stringOf(call.tool_name);
  const input = objectOf(call.tool_input);
  const response = objectOf(call.tool_response);
  const exitCode = stringOf(response.llmContent).match(/(?<=^Exit Code: )\d+$/gm)?.at(-1);
  if (name === "run_shell_command" && exitCode) return { name, exit_code: Number(exitCode) };
  const path = stringOf(input.file_path ?? input.dir_path) || undefined;
  return { name, path, failed: Boolean(response.error) };
}

function eventOf(input: JsonObject): HookCall["event"] | undefined {
  switch (input.hook_event_name) {
    case "BeforeAgent":
      return promptOf(stringOf(input.prompt));
    case "AfterTool":
      // Its calls have no id.
      return toolsRan(input, { id: "", tools: [toolUseOf(input)], readOnly: READ_ONLY });
    case "AfterAgent":
      return { type: "stop", message: stringOf(input.prompt_response), subagentsRunning: false };
    case "SessionEnd":
      return turnEventOf(input);
  }
}

export const GEMINI_HOST: Host = {
  name: "gemini",
  title: "Gemini CLI",
  observer: "api",
  projectFile: ".gemini/settings.json",
};

export const GEMINI_HOOKS: Omit<Hooks, "setup"> = {
  read: (input) => callOf(input, eventOf(input), TIMEOUTS),
  answer: jsonAnswer,
};
