// What an agent's folder gives to the list in app/agents.ts.
import type { ModelUse, ObserverAgent } from "../observers/agent.ts";
import type { Host } from "../session/host.ts";
import type { AgentSetting } from "../tasks/agents.ts";
import type { WorkerAgent } from "../tasks/worker.ts";

/** An agent as a Worker and as an Observer. It has one member for each of its `jobs`. */
export interface Ports {
  worker?: WorkerAgent;
  observer?: ObserverAgent;
}

/** Runs one of the doctor's checks and notes the result. Answers whether it succeeded. */
export type RunCheck = (
  name: string,
  look: () => Promise<string>,
  options?: { vital: boolean },
) => Promise<boolean>;

/** The doctor's checks of an agent, where they can say more than its preflight. */
export interface AgentChecks {
  /** Answers whether the program can be asked anything more. */
  program(check: RunCheck, vital: boolean): Promise<boolean>;
  models(check: RunCheck, uses: readonly ModelUse[], fallback: string | undefined): Promise<void>;
}

/**
 * An agent: the export of `agents/NAME/mod.ts`. Every hook call loads that file, so it imports
 * `./agent.ts` and `./doctor.ts` on demand. The build leaves those out of the hook's executable.
 */
export interface Agent {
  name: string;
  /** What Countersign can start it as. Empty for an agent that is only a host. */
  jobs: readonly (keyof Ports)[];
  load?(setting: AgentSetting): Promise<Ports>;
  /** Present if its work can be overseen from inside. */
  host?: Host;
  checks?(setting: AgentSetting): Promise<AgentChecks>;
}
