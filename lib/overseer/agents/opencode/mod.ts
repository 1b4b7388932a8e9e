import type { Agent } from "../agent.ts";
import { OPENCODE_HOOKS, OPENCODE_HOST } from "./host.ts";

/** OpenCode. It is only a host. */
export const OPENCODE: Agent = {
  name: "opencode",
  jobs: [],
  host: {
    ...OPENCODE_HOST,
    hooks: { ...OPENCODE_HOOKS, setup: async () => (await import("./setup.ts")).SETUP },
  },
};
