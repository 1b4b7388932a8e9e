// Pi behind the two ports.
import type { ObserverAgent } from "../../observers/agent.ts";
import type { AgentSetting } from "../../tasks/agents.ts";
import type { WorkerAgent } from "../../tasks/worker.ts";
import { piObserver } from "./observer.ts";
import { PiPreflight } from "./preflight.ts";
import { type ChosenPi, piFrom } from "./process.ts";
import { startWorker } from "./worker.ts";

/** One Pi as a Worker and as an Observer. The two share what their preflights find out. */
export function piAgent(pi: ChosenPi): { worker: WorkerAgent; observer: ObserverAgent } {
  const preflight = new PiPreflight(pi);
  return {
    worker: {
      name: "pi",
      preflight: ({ cwd, model }) => preflight.forWorker(cwd, model),
      start: (options) => startWorker(pi, options),
    },
    observer: {
      name: "pi",
      preflight: (uses, fallback) => preflight.forObservers(uses, fallback),
      observe: piObserver(pi),
    },
  };
}

/** The Pi that a setting names: by default, the one on the PATH. */
export function piAgentFor(
  { env, cwd = ".", pi, piNamedBy = "--pi" }: AgentSetting,
): ReturnType<typeof piAgent> {
  return piAgent({ ...piFrom(pi, { cwd, env }), namedBy: piNamedBy });
}
