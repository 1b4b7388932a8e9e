// How each side of a proposal runs, and what about it trials cannot show.
import { CountersignError } from "../../base/errors.ts";
import { completeRole, type RoleDefinition } from "../config/schema.ts";
import type { Profile, Role } from "../config/snapshot.ts";
import type { Proposal } from "./proposal.ts";
import type { Sides } from "./trials.ts";

/** What stands in for the keys that a Role leaves out. */
export interface Setting {
  /** For both sides, whatever they name. */
  model?: string;
  profile?: Profile;
}

/** A terminal Role has the terminal review's time, whatever its own key says. */
function terminalSeconds(id: string, profile: Profile | undefined): number | undefined {
  const review = profile?.terminal_review;
  return review?.enabled && review.roles.includes(id) ? review.timeout_seconds : undefined;
}

/** The Profile that a Role runs under, of those that list it. Throws if the choice would matter. */
export function profileAmong(listing: readonly Profile[], id: string): Profile | undefined {
  const settings = listing.map((profile) =>
    JSON.stringify([
      profile.default_model,
      profile.default_thinking_level,
      terminalSeconds(id, profile) ?? profile.default_timeout_seconds,
    ])
  );
  if (new Set(settings).size <= 1) return listing[0];
  const profiles = listing.map((profile) => profile.id);
  const message =
    `the Profiles ${profiles.join(", ")} run "${id}" with different models, thinking ` +
    "levels or time-outs: name the one to evaluate under with --profile";
  throw new CountersignError("invalid", "profile_needed", message, { profiles });
}

/**
 * Each side with its own tools, thinking level, limits and model. A draft is only ever tried on the
 * model that it names, since a pass on another would say nothing of the Role as published.
 */
export function sidesOf({ draft, inForce }: Proposal, { model, profile }: Setting): Sides {
  const named = draft.definition.run_with_model;
  if (model && named && model !== named) {
    const message = `the draft runs on ${named}, so a pass on ${model} would not count: leave ` +
      'out --model, or change "run_with_model" in the draft';
    throw new CountersignError("invalid", "model_conflict", message, { model, named });
  }
  function ready(definition: RoleDefinition): Role {
    const role = completeRole(definition, inForce?.source ?? "project", profile);
    const timeout_seconds = terminalSeconds(role.id, profile) ?? role.timeout_seconds;
    return { ...role, timeout_seconds, run_with_model: model ?? role.run_with_model };
  }
  return { in_force: inForce ? ready(inForce.definition) : null, draft: ready(draft.definition) };
}

/** What a person must weigh because no trial measures it. */
export function cautionsOf({ draft, inForce }: Proposal, { model, profile }: Setting): string[] {
  if (!inForce) return [];
  const [before, after] = [inForce.definition, draft.definition];
  const rarer = [
    after.activation_probability < before.activation_probability && "activation_probability",
    after.max_runs_per_attempt < before.max_runs_per_attempt && "max_runs_per_attempt",
    after.cooldown_checkpoints > before.cooldown_checkpoints && "cooldown_checkpoints",
  ].filter(Boolean).join(", ");
  const own = before.run_with_model;
  const hidden = model && model === own && !after.run_with_model &&
    profile?.default_model !== model;
  return [
    ...rarer ? [`the draft wakes less often (${rarer}), which no trial measures`] : [],
    ...model && own && own !== model ? [`the Role in force ran on ${model}, not on ${own}`] : [],
    ...hidden ? [`the draft drops run_with_model, but --model kept it on ${model}`] : [],
  ];
}
