import type { Agent } from "../agent.ts";
import { CODEX_HOOKS, CODEX_HOST } from "./host.ts";

/** Codex. */
export const CODEX: Agent = {
  name: "codex",
  jobs: ["worker", "observer"],
  load: async ({ env }) => (await import("./agent.ts")).codexAgent(env),
  host: {
    ...CODEX_HOST,
    hooks: { ...CODEX_HOOKS, setup: async () => (await import("./setup.ts")).SETUP },
  },
};
