// The part of `overseer init` that sets a project up for one agent.
import { AGENTS, hostsWithHooks } from "../../app/agents.ts";
import { type Check, checksTable } from "../../app/doctor/checklist.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import type { Block } from "../../base/text/blocks.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { suggest } from "../../base/user_files/problems.ts";
import type { Agent } from "../../overseer/agents/agent.ts";
import type { Installed } from "../../overseer/agents/hooks/install.ts";
import { usageError } from "../command.ts";
import { ask, type Host, progress } from "../host.ts";
import { shortPath } from "./folder_option.ts";

/** What `--agent` takes. */
export const AGENT_NAMES: string[] = AGENTS.map(({ name }) => name);

/** What was done for an agent, as `--json` prints it. */
export interface AgentSetup {
  agent: string;
  /** Null for an agent that has no hooks to install. */
  hooks: Installed | null;
  doctor: { ok: boolean; checks: Check[] };
}

function findAgent(typed: string): Agent | undefined {
  return AGENTS.find(({ name }) => name === typed.normalize("NFKC").trim().toLowerCase());
}

function unknownAgent(typed: string): string {
  return `unknown agent "${oneLine(clip(typed, 60))}": ${suggest(typed, AGENT_NAMES)}`;
}

/** The agent that `--agent` names. Throws a usage error. */
export function agentNamed(typed: string): Agent {
  const agent = findAgent(typed);
  if (!agent) throw usageError(unknownAgent(typed));
  return agent;
}

/** Asks on the terminal until the answer is an agent or none. */
export async function askForAgent(host: Host): Promise<Agent | undefined> {
  const question = `Which agent do you use? (${AGENT_NAMES.join(", ")}; Enter for none)`;
  while (true) {
    const typed = (await ask(host, question)).trim();
    const agent = findAgent(typed);
    if (agent || /^(none)?$/i.test(typed)) return agent;
    progress(host, unknownAgent(typed));
  }
}

/** Installs an agent's hooks and runs the doctor. It calls no model. */
export async function setUpAgent({ name }: Agent, cwd: string, host: Host): Promise<AgentSetup> {
  const { installHost } = await import("../../overseer/agents/hooks/install.ts");
  const { diagnose } = await import("../../app/overseer_doctor.ts");
  const { env, self } = host;
  const target = hostsWithHooks().find((each) => each.name === name);
  const hooks = target ? await installHost(target, { cwd, env, self, user: false }) : null;
  const found = await diagnose({ cwd, env, startsWorker: false, tryIt: true });
  const { checks, fault } = redactJson(found, redactor(secretsIn(env)));
  return { agent: name, hooks, doctor: { ok: !fault, checks } };
}

/** The hooks, the doctor's checks and the next step. */
export function describeSetup(agent: Agent, { hooks, doctor }: AgentSetup, host: Host): Block[] {
  const installed: Block[] = hooks
    ? [
      { text: `The hooks for ${agent.host?.title} are in ${shortPath(hooks.file, host)}.` },
      ...hooks.warnings.map((text): Block => ({ text, tone: "warning" })),
    ]
    : [];
  const nextSteps = hooks?.nextSteps ??
    [agent.host?.nextStep ?? 'Make a change, then run "overseer review".'];
  return [
    ...installed,
    checksTable(doctor.checks),
    doctor.ok
      ? { text: "Ready.", tone: "good" }
      : { text: 'Not ready yet: fix what failed, then run "overseer doctor".', tone: "warning" },
    ...nextSteps.map((text) => ({ text })),
  ];
}
