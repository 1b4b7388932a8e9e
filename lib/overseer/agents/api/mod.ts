import type { Agent } from "../agent.ts";

/** A model behind an OpenAI-compatible API, with no agent program in between. */
export const API: Agent = {
  name: "api",
  jobs: ["observer"],
  load: async ({ env }) => (await import("./agent.ts")).apiAgent(env),
};
