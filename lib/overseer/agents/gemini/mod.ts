import type { Agent } from "../agent.ts";
import { GEMINI_HOOKS, GEMINI_HOST } from "./host.ts";

/** Gemini CLI. It is only a host. */
export const GEMINI: Agent = {
  name: "gemini",
  jobs: [],
  host: {
    ...GEMINI_HOST,
    hooks: { ...GEMINI_HOOKS, setup: async () => (await import("./setup.ts")).SETUP },
  },
};
