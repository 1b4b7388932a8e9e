// When ordinary Roles wake. Pure: a draw depends on the seed and the place, never on timing.
import { digestOf } from "../../base/digest.ts";
import type { Profile, Role } from "../config/snapshot.ts";

/** Where in a task a draw is made. */
export interface Place {
  seed: number;
  attempt: number;
  checkpoint: number;
}

/** One ordinary activation in this attempt. */
export interface Activation {
  role: string;
  checkpoint: number;
  running: boolean;
}

/** A number from 0 up to but not including 1. */
function draw({ seed, attempt, checkpoint }: Place, ...purpose: string[]): number {
  return parseInt(digestOf(seed, attempt, checkpoint, purpose).slice(0, 12), 16) / 2 ** 48;
}

/** The Roles in the order in which they get slots here, so that the first is not always first. */
export function inTurn(roles: readonly Role[], place: Place): Role[] {
  return roles.toSorted((a, b) => draw(place, "order", a.id) - draw(place, "order", b.id));
}

/** The Roles that chance wakes at a checkpoint. */
export function drawRoles(roles: readonly Role[], { scheduling }: Profile, place: Place): Role[] {
  if (draw(place, "checkpoint") >= scheduling.checkpoint_probability) return [];
  const hits = roles.filter((role) => draw(place, "role", role.id) < role.activation_probability);
  return inTurn(hits, place);
}

/** Whether a Role that was woken may start, given the activations so far. */
export function mayStart(
  role: Role,
  { scheduling }: Profile,
  checkpoint: number,
  earlier: readonly Activation[],
): boolean {
  const own = earlier.filter((activation) => activation.role === role.id);
  const last = own.at(-1);
  const rested = !last ||
    (!last.running && checkpoint - last.checkpoint > role.cooldown_checkpoints);
  return rested &&
    own.length < role.max_runs_per_attempt &&
    earlier.length < scheduling.max_total_runs_per_attempt &&
    earlier.filter(({ running }) => running).length < scheduling.max_parallel;
}
