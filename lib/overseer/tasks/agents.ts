// How a task finds its agents. Which agents there are is known only to the caller.
import type { Env } from "../../base/env.ts";
import type { ObserverAgent } from "../observers/agent.ts";
import type { Task } from "./task.ts";
import type { WorkerAgent } from "./worker.ts";

/** What agents are started with. */
export interface AgentSetting {
  env: Env;
  /** The folder against which a relative `pi` is read. */
  cwd?: string;
  /** The program that `--pi` names. */
  pi?: string;
  /** The flag or variable that names it, for error messages. */
  piNamedBy?: string;
}

/** Agents by name; with no name, the default one. Asking for one starts nothing. */
export interface Agents {
  worker(name?: string): WorkerAgent;
  observer(name?: string): ObserverAgent;
}

/** Gives the agents for one setting. */
export type OpenAgents = (setting: AgentSetting) => Agents;

/** The agents of a task, as its record names them. */
export function agentsOf(
  { record }: Task,
  openAgents: OpenAgents,
  env: Env,
): { worker(): WorkerAgent; observer(): ObserverAgent } {
  const agents = openAgents({ env, pi: record.pi });
  return {
    worker: () => agents.worker(record.worker),
    observer: () => agents.observer(record.observer),
  };
}
