// The programs that can be overseen from inside, and where each keeps its hooks.
import { join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";

/** What `overseer install` takes. */
export const HOST_NAMES = ["claude", "codex"] as const;
export type HostName = typeof HOST_NAMES[number];

/** The events that `overseer hook` is called for. */
export type HookEventName =
  | "UserPromptSubmit"
  | "PostToolBatch"
  | "PostToolUse"
  | "ConfigChange"
  | "Stop"
  | "StopFailure"
  | "Interrupt"
  | "SessionEnd";

interface HostProgram {
  title: string;
  events: readonly HookEventName[];
  /** Its settings folder, in a project and in the home folder alike. */
  folder: string;
  /** The variable that moves the user's settings folder. */
  variable: string;
  /** The file in that folder that holds hooks. */
  file: string;
}

/** Each host's facts. */
export const HOSTS: Record<HostName, HostProgram> = {
  claude: {
    title: "Claude Code",
    // Its PostToolUse leaves out the calls that failed, and it has no event for an interrupt.
    events: [
      "UserPromptSubmit",
      "PostToolBatch",
      "ConfigChange",
      "Stop",
      "StopFailure",
      "SessionEnd",
    ],
    folder: ".claude",
    variable: "CLAUDE_CONFIG_DIR",
    file: "settings.json",
  },
  codex: {
    title: "Codex",
    events: ["UserPromptSubmit", "PostToolUse", "Stop", "Interrupt", "SessionEnd"],
    folder: ".codex",
    variable: "CODEX_HOME",
    file: "hooks.json",
  },
};

/** The file that holds a host's hooks for one project. */
export function projectHooksFile(name: HostName, project: string): string {
  return join(project, HOSTS[name].folder, HOSTS[name].file);
}

/** The file that holds a host's hooks for every project of the user. */
export function userHooksFile(name: HostName, env: Env): string {
  const { variable, folder, file } = HOSTS[name];
  return join(folderFrom(env, variable, folder), file);
}
