import type { Agent } from "../agent.ts";
import { COPILOT_HOOKS, COPILOT_HOST } from "./host.ts";

/** GitHub's Copilot CLI. It is only a host. */
export const COPILOT: Agent = {
  name: "copilot",
  jobs: [],
  host: {
    ...COPILOT_HOST,
    hooks: { ...COPILOT_HOOKS, setup: async () => (await import("./setup.ts")).SETUP },
  },
};
