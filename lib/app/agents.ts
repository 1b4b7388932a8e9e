// The one list of agents. An agent's code is loaded only when it is used.
import { CountersignError } from "../base/errors.ts";
import { clip, oneLine } from "../base/text/escape.ts";
import { suggest } from "../base/user_files/problems.ts";
import type { Agent, Ports } from "../overseer/agents/agent.ts";
import { API } from "../overseer/agents/api/mod.ts";
import { CLAUDE } from "../overseer/agents/claude/mod.ts";
import { CODEX } from "../overseer/agents/codex/mod.ts";
import { COPILOT } from "../overseer/agents/copilot/mod.ts";
import { GEMINI } from "../overseer/agents/gemini/mod.ts";
import { OPENCODE } from "../overseer/agents/opencode/mod.ts";
import { PI } from "../overseer/agents/pi/mod.ts";
import type { HookedHost, Host } from "../overseer/session/host.ts";
import type { Agents, AgentSetting } from "../overseer/tasks/agents.ts";

/** Every agent. The first is the default Worker and Observer. */
export const AGENTS: Agent[] = [
  PI,
  CLAUDE,
  CODEX,
  GEMINI,
  COPILOT,
  OPENCODE,
  API,
];

/** The programs that can be overseen from inside. */
export function hosts(): Host[] {
  return AGENTS.flatMap(({ host }) => host ?? []);
}

/** The hosts that `overseer install` takes. */
export function hostsWithHooks(): HookedHost[] {
  return hosts().flatMap((host) => host.hooks ? { ...host, hooks: host.hooks } : []);
}

/** What `--worker` or `--observer` takes. */
export function namesFor(job: keyof Ports): string[] {
  return AGENTS.filter(({ jobs }) => jobs.includes(job)).map(({ name }) => name);
}

/** The same names for a line of help, as in "a, b or c". */
export function choicesFor(job: keyof Ports): string {
  return namesFor(job).join(", ").replace(/, (?!.*, )/, " or ");
}

/** The agent that a typed name stands for. Throws a usage error unless it can do the job. */
export function agentFor(job: keyof Ports, typed: string = AGENTS[0]!.name): Agent {
  const name = typed.trim().toLowerCase();
  const agent = AGENTS.find((each) => each.name === name);
  if (agent?.jobs.includes(job)) return agent;
  const known = namesFor(job);
  const title = job === "worker" ? "Worker" : "Observer";
  const others = `The ${title}s are ${known.join(", ")}`;
  let message = `unknown ${title} "${oneLine(clip(typed, 60))}": ${suggest(name, known)}`;
  if (agent) message = `"${name}" cannot be started as the ${title}. ${others}`;
  if (agent?.jobs.includes("observer")) {
    message = `"${name}" can only run Roles, as --observer ${name}. ${others}`;
  }
  throw new CountersignError("invalid", "usage", message);
}

/** The agents of the list, for one setting. A name that is not in it is a usage error. */
export function openAgents(setting: AgentSetting): Agents {
  const loaded = new Map<Agent, Promise<Ports>>();
  function portsOf(agent: Agent): Promise<Ports> {
    if (!loaded.has(agent)) loaded.set(agent, agent.load!(setting));
    return loaded.get(agent)!;
  }

  return {
    worker(typed) {
      const agent = agentFor("worker", typed);
      return {
        name: agent.name,
        preflight: async (needs) => (await portsOf(agent)).worker!.preflight(needs),
        start: async (options) => (await portsOf(agent)).worker!.start(options),
      };
    },
    observer(typed) {
      const agent = agentFor("observer", typed);
      return {
        name: agent.name,
        preflight: async (uses, model) => (await portsOf(agent)).observer!.preflight(uses, model),
        observe: async (request) => (await portsOf(agent)).observer!.observe(request),
      };
    },
  };
}
