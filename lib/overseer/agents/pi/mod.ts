import type { Agent } from "../agent.ts";

/** Pi. As a host it runs the Session itself: see `package/`. */
export const PI: Agent = {
  name: "pi",
  jobs: ["worker", "observer"],
  load: async (setting) => (await import("./agent.ts")).piAgentFor(setting),
  host: {
    name: "pi",
    title: "Pi",
    projectFile: ".pi/settings.json",
    nextStep: 'Run "pi install npm:@countersign/agent" once, then start "pi" as usual.',
  },
  checks: async (setting) => (await import("./doctor.ts")).piChecks(setting),
};
