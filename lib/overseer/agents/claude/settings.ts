// Asks Claude Code which settings files it rejects. One wrong value costs a file all its hooks.
import type { Env } from "../../../base/env.ts";
import { agentEnv } from "../../observers/agent_environment.ts";
import { askProgram } from "../program.ts";

/** How Claude Code words a mistake that costs only the entry which has it. */
const ONLY_THAT_ENTRY = /\b(was|entry) (skipped|removed|ignored)\b/;

/** A file that Claude Code does not load, and a reason that it gives. */
export interface RejectedFile {
  path: string;
  cause: string;
}

/** Asks `claude doctor`, which starts no Session and none of a project's hooks or servers. */
export async function rejectedSettings(cwd: string, env: Env): Promise<RejectedFile[]> {
  // Without this it would also try the provider, and look for updates.
  const offline = { ...agentEnv(env), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const { out } = await askProgram({ command: "claude", env: offline }, ["doctor"], cwd);
  return [...out.matchAll(/^- (.+?\.json) › (.+)/gm)]
    .map(([, path, cause]) => ({ path: path!, cause: cause! }))
    .filter(({ cause }) => !ONLY_THAT_ENTRY.test(cause));
}
