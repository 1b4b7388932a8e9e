import { dispatch, type Group } from "./command.ts";
import type { Host } from "./host.ts";

const countersign: Group = {
  example: "countersign tune change.yaml --local",
  commands: {
    authority: {
      summary: "the embedded Reply Authority Service",
      load: async () => (await import("./authority.ts")).authority,
    },
    overseer: {
      summary: "Roles, Profiles and reviews of code changes",
      load: async () => (await import("./overseer/mod.ts")).overseer,
    },
    delegate: {
      summary: "hand a task to a Pi Worker, with or without oversight",
      load: async () => (await import("./delegate/mod.ts")).delegate,
    },
  },
};

/** Runs `countersign` with these arguments, and returns the exit code. */
export function main(argv: readonly string[], host: Host): Promise<number> {
  const summary = "an agent's change counts only after independent evidence says so";
  return dispatch({ name: "countersign", summary, target: countersign }, argv, host);
}
