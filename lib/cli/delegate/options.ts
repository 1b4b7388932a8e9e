import { agentFor, choicesFor } from "../../app/agents.ts";
import { JSON_OPTION } from "../command.ts";
import { OBSERVER_OPTIONS } from "../overseer/agent_options.ts";

/** The flags that say where, by whom and under whom a task is done. */
export const SETTING_OPTIONS = {
  cwd: { value: "DIR", help: "where the Worker works (default: this folder)" },
  oversee: { value: "ID", help: "the Profile that oversees it (default: no Role runs)" },
  worker: {
    value: "NAME",
    help: `the agent that works: ${choicesFor("worker")} (default: ${agentFor("worker").name})`,
  },
  model: { value: "MODEL", help: "the Worker's model, as its agent spells it (default: its own)" },
  ...OBSERVER_OPTIONS,
  ...JSON_OPTION,
} as const;
