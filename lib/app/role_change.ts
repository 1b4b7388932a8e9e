// A Role's evaluation with Pi for its Observers, and its gate in the user's own state.
import { join } from "node:path";
import { countersignHome, type Env } from "../core/env.ts";
import { profilesListing, resolveProfile } from "../roles/resolve.ts";
import { compare } from "../overseer/role_gate/decision.ts";
import { type Proposing, readProposal, requireTestable } from "../overseer/role_gate/proposal.ts";
import { originAt, requireReplayable } from "../overseer/role_gate/replay.ts";
import { type RoleEvaluation, RoleGate } from "../overseer/role_gate/role_gate.ts";
import { cautionsOf, profileAmong, sidesOf } from "../overseer/role_gate/sides.ts";
import { runTrials, type Sides, type TrialOptions } from "../overseer/role_gate/trials.ts";
import { piObserver } from "../agents/pi/observer.ts";
import {
  checkCredentials,
  checkVersion,
  observerModels,
  requireModel,
} from "../agents/pi/preflight.ts";
import type { Pi } from "../agents/pi/process.ts";
import { fileStore } from "../store/files.ts";

/** What `overseer evaluate` is asked. */
export interface EvaluationRequest extends Proposing, Omit<TrialOptions, "observe"> {
  model?: string;
  /** The Profile whose defaults the Role runs under. By default, one that lists the Role. */
  profile?: string;
  pi: Pi;
  signal: AbortSignal;
}

/** The gate of every Role that this user evaluates. */
export function roleGate(env: Env): RoleGate {
  return new RoleGate(fileStore(join(countersignHome(env), "roles")), { now: Date.now });
}

/** The sides with a model each, Pi's default where they have none. Throws unless Pi can run them. */
async function onModels(pi: Pi, { in_force, draft }: Sides): Promise<Sides> {
  await checkVersion(pi);
  const models = await observerModels(pi);
  const on = (role: Sides["draft"], user: string): Sides["draft"] => (
    { ...role, run_with_model: requireModel(role.run_with_model ?? models.preferred, models, user) }
  );
  const sides = {
    draft: on(draft, "the draft"),
    in_force: in_force && on(in_force, "the Role in force (--model runs it on another)"),
  };
  const used = new Set(Object.values(sides).flatMap((role) => role?.run_with_model ?? []));
  for (const model of used) await checkCredentials(pi, model);
  return sides;
}

/**
 * Replays the Role in force and a draft on the Role's cases, and tells the gate. Any earlier pass
 * is revoked as soon as the files have been read, so whatever fails later leaves the gate shut.
 */
export async function evaluateRole(request: EvaluationRequest): Promise<RoleEvaluation> {
  const { cwd, env, signal, pi, model, trials } = request;
  const proposal = await readProposal(request);
  const finish = await roleGate(env).begin(proposal);
  requireTestable(proposal);
  const profile = request.profile === undefined
    ? profileAmong(await profilesListing(proposal.id, { cwd, env }), proposal.id)
    : (await resolveProfile(request.profile, { cwd, env })).profile;
  const planned = sidesOf(proposal, { model, profile });
  const from = await originAt({ cwd, env, signal });
  for (const saved of proposal.cases) await requireReplayable(saved, from);
  const sides = await onModels(pi, planned);

  const ran = await runTrials(proposal.cases, sides, from, { ...request, observe: piObserver(pi) });
  const { action, ...comparison } = compare(ran, cautionsOf(proposal, { model, profile }));
  const models = {
    in_force: sides.in_force?.run_with_model ?? null,
    draft: sides.draft.run_with_model!,
  };
  const outcome = { action, role: proposal.id, trials, models, ...comparison };
  await finish(outcome);
  return outcome;
}
