// A Role's evaluation on an agent's Observers, and its gate in the user's own state.
import { join } from "node:path";
import { countersignHome, type Env } from "../base/env.ts";
import { profilesListing, resolveProfile } from "../overseer/config/resolve.ts";
import { compare } from "../overseer/role_gate/decision.ts";
import { type Proposing, readProposal, requireTestable } from "../overseer/role_gate/proposal.ts";
import { originAt, requireReplayable } from "../overseer/role_gate/replay.ts";
import { type RoleEvaluation, RoleGate } from "../overseer/role_gate/role_gate.ts";
import { cautionsOf, profileAmong, sidesOf } from "../overseer/role_gate/sides.ts";
import { runTrials, type Sides, type TrialOptions } from "../overseer/role_gate/trials.ts";
import type { ObserverAgent } from "../overseer/observers/agent.ts";
import type { Agents } from "../overseer/tasks/agents.ts";
import { readProjectFile } from "../overseer/config/project_file.ts";
import { modelFor, usualObserver } from "../overseer/config/settings.ts";
import { fileStore } from "../store/files.ts";

/** What `overseer evaluate` is asked. */
export interface EvaluationRequest extends Proposing, Omit<TrialOptions, "observe"> {
  model?: string;
  /** The Profile whose defaults the Role runs under. By default, one that lists the Role. */
  profile?: string;
  agents: Agents;
  /** Which of them runs the Observers. By default, the one that the project file names. */
  observer?: string;
  signal: AbortSignal;
}

/** The gate of every Role that this user evaluates. */
export function roleGate(env: Env): RoleGate {
  return new RoleGate(fileStore(join(countersignHome(env), "roles")), { now: Date.now });
}

/** The sides on the agent's default model where they name none. Throws unless it can run them. */
async function onModels(
  observer: ObserverAgent,
  { in_force, draft }: Sides,
  fallback: string | undefined,
): Promise<Sides> {
  const uses = [{ model: draft.run_with_model, user: "the draft" }];
  if (in_force) {
    const user = "the Role in force (--model runs it on another)";
    uses.push({ model: in_force.run_with_model, user });
  }
  const usual = await observer.preflight(uses, fallback) ?? null;
  function onModel(role: Sides["draft"]): Sides["draft"] {
    return { ...role, run_with_model: role.run_with_model ?? usual };
  }
  return { draft: onModel(draft), in_force: in_force && onModel(in_force) };
}

/**
 * Replays the Role in force and a draft on the Role's cases, and tells the gate. Any earlier pass
 * is revoked as soon as the files have been read, so whatever fails later leaves the gate shut.
 */
export async function evaluateRole(request: EvaluationRequest): Promise<RoleEvaluation> {
  const { cwd, env, signal, model, trials } = request;
  const proposal = await readProposal(request);
  const finish = await roleGate(env).begin(proposal);
  requireTestable(proposal);
  const profile = request.profile === undefined
    ? profileAmong(await profilesListing(proposal.id, { cwd, env }), proposal.id)
    : (await resolveProfile(request.profile, { cwd, env })).profile;
  const planned = sidesOf(proposal, { model, profile });
  const from = await originAt({ cwd, env, signal });
  for (const saved of proposal.cases) await requireReplayable(saved, from);
  const project = await readProjectFile({
    cwd,
    env,
    commit: request.commit,
  });
  const keys = project?.keys ?? {};
  const observer = request.agents.observer(request.observer ?? usualObserver(keys));
  const sides = await onModels(observer, planned, modelFor(observer.name, keys));

  const ran = await runTrials(proposal.cases, sides, from, {
    ...request,
    observe: observer.observe,
  });
  const { action, ...comparison } = compare(ran, cautionsOf(proposal, { model, profile }));
  const usual = `${observer.name}'s default`;
  const models = {
    in_force: sides.in_force && (sides.in_force.run_with_model ?? usual),
    draft: sides.draft.run_with_model ?? usual,
  };
  const outcome = { action, role: proposal.id, trials, models, ...comparison };
  await finish(outcome);
  return outcome;
}
