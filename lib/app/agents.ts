// The one table of agents. An agent's code is loaded only when it is used.
import { CountersignError } from "../base/errors.ts";
import type { ObserverAgent } from "../overseer/observers/agent.ts";
import type { Agents, AgentSetting } from "../overseer/tasks/agents.ts";
import type { WorkerAgent } from "../overseer/tasks/worker.ts";
import { clip, oneLine } from "../base/text/escape.ts";
import { suggest } from "../base/user_files/problems.ts";

type Ports = { worker?: WorkerAgent; observer: ObserverAgent };

interface Entry {
  /** Whether it can be a Worker. Every agent can be an Observer. */
  works: boolean;
  load(setting: AgentSetting): Promise<Ports>;
}

const DEFAULT_AGENT = "pi";

const AGENTS: Record<string, Entry> = {
  pi: {
    works: true,
    async load({ env, cwd = ".", pi, piNamedBy = "--pi" }) {
      const { piFrom } = await import("../overseer/agents/pi/process.ts");
      const { piAgent } = await import("../overseer/agents/pi/agent.ts");
      return piAgent({ ...piFrom(pi, { cwd, env }), namedBy: piNamedBy });
    },
  },
  claude: {
    works: true,
    load: async ({ env }) => (await import("../overseer/agents/claude/agent.ts")).claudeAgent(env),
  },
  codex: {
    works: true,
    load: async ({ env }) => (await import("../overseer/agents/codex/agent.ts")).codexAgent(env),
  },
  api: {
    works: false,
    async load({ env }) {
      const { apiObserver } = await import("../overseer/agents/api/observer.ts");
      return { observer: apiObserver(env) };
    },
  },
};

/** What `--observer` takes. */
export const OBSERVER_NAMES: readonly string[] = Object.keys(AGENTS);

/** What `--worker` takes. */
export const WORKER_NAMES: readonly string[] = OBSERVER_NAMES.filter((name) => AGENTS[name]!.works);

function knownName(typed: string, job: string, known: readonly string[]): string {
  const name = typed.trim().toLowerCase();
  if (known.includes(name)) return name;
  const message = OBSERVER_NAMES.includes(name)
    ? `"${name}" can only run Roles, as --observer ${name}. The Workers are ${known.join(", ")}`
    : `unknown ${job} "${oneLine(clip(typed, 60))}": ${suggest(name, known)}`;
  throw new CountersignError("invalid", "usage", message);
}

/** The agents of the table, for one setting. A name that is not in it is a usage error. */
export function openAgents(setting: AgentSetting): Agents {
  const loaded = new Map<string, Promise<Ports>>();
  function portsOf(name: string): Promise<Ports> {
    if (!loaded.has(name)) loaded.set(name, AGENTS[name]!.load(setting));
    return loaded.get(name)!;
  }

  return {
    worker(typed = DEFAULT_AGENT) {
      const name = knownName(typed, "Worker", WORKER_NAMES);
      return {
        name,
        preflight: async (needs) => (await portsOf(name)).worker!.preflight(needs),
        start: async (options) => (await portsOf(name)).worker!.start(options),
      };
    },
    observer(typed = DEFAULT_AGENT) {
      const name = knownName(typed, "Observer", OBSERVER_NAMES);
      return {
        name,
        preflight: async (uses, model) => (await portsOf(name)).observer.preflight(uses, model),
        observe: async (request) => (await portsOf(name)).observer.observe(request),
      };
    },
  };
}
