// Every host's hook files. A review reads them and loads no agent, so they have a list of their own.
import { CLAUDE_FILES } from "../claude/watched.ts";
import { CODEX_FILES } from "../codex/watched.ts";
import { COPILOT_FILES } from "../copilot/watched.ts";
import { GEMINI_FILES } from "../gemini/watched.ts";
import { OPENCODE_FILES } from "../opencode/watched.ts";
import { PI_FILES } from "../pi/watched.ts";
import type { HookFile } from "./hook_file.ts";

export const HOOK_FILES: HookFile[] = [
  ...CLAUDE_FILES,
  ...CODEX_FILES,
  ...COPILOT_FILES,
  ...GEMINI_FILES,
  ...OPENCODE_FILES,
  ...PI_FILES,
];
