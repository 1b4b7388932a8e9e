// What the parts of the Pi package share. Every Pi loads this, so it imports nothing but types.
import type { Env } from "../../../../base/env.ts";
import type { Host } from "../../../session/host.ts";
import type { OpenAgents } from "../../../tasks/agents.ts";
import type { HostContext } from "../host_api.ts";

/** The type of each message that the Worker gets from its Supervisor. */
export const CORRECTION = "countersign-correction";
/** The type of the Session entry that says how an attempt ended. */
export const RESULT = "countersign-result";
/** The flags that the package adds to Pi, with their help. */
export const FLAGS = {
  "oversee":
    'Have this Countersign Profile oversee the work ("none": only the project file\'s checks)',
  "oversee-verify": "With --oversee: a shell command that must succeed",
  "oversee-verify-timeout": "With --oversee-verify: its limit in seconds (600)",
  "oversee-rules": "With --oversee: which signals send the Worker back, balanced or strict",
  "oversee-observer": "With --oversee: the agent that runs the Roles (default: this Pi)",
  "oversee-no-examine": "With --oversee: do not run the tests on old and new files",
};
/** The one flag that takes no value. */
export const SWITCH = "oversee-no-examine";

/** The process of the Pi that loaded the package. */
export interface PiHostProcess {
  env: Env;
  execPath: string;
  argv: readonly string[];
  exitCode?: number | string | null;
  stderr: { write(text: string): unknown };
}

/** The list of agents. */
export interface AgentList {
  openAgents: OpenAgents;
  hosts(): Host[];
}

/** A prompt as it was given. Its `source` is `interactive`, `rpc` or `extension`. */
export interface Input {
  text: string;
  source: string;
}

/** Whether a prompt may go to the model. If not, it has said why. */
export type Admit = (input: Input, context: HostContext) => Promise<boolean>;
