import type { Agent } from "../agent.ts";
import { CLAUDE_HOOKS, CLAUDE_HOST } from "./host.ts";

/** Claude Code. */
export const CLAUDE: Agent = {
  name: "claude",
  jobs: ["worker", "observer"],
  load: async ({ env }) => (await import("./agent.ts")).claudeAgent(env),
  host: {
    ...CLAUDE_HOST,
    hooks: { ...CLAUDE_HOOKS, setup: async () => (await import("./setup.ts")).SETUP },
  },
};
