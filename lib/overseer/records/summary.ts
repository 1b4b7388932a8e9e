import type { Signal } from "../../evidence/signals/signal.ts";
import type { Verification } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";

/**
 * How oversight ended.
 *
 * - `disabled`: it was not asked for.
 * - `observed`: ordinary observation ended whole, and the Profile has no terminal review.
 * - `passed`: every terminal Role approved the tree, and verify, if there is one, succeeded on it.
 * - `blocked`: a finding or a verify failure is unresolved.
 * - `incomplete`: the environment or a required review did not finish, or has not yet.
 * - `cancelled`: the task was stopped or timed out.
 */
export type Status = "disabled" | "observed" | "passed" | "blocked" | "incomplete" | "cancelled";

/** What oversight of one attempt came to. It is stored as `summary.json`. */
export interface Summary {
  /** The version of this format. */
  schema_version: 1;
  /** From 1. */
  attempt: number;
  /** The outcome. */
  status: Status;
  /** Why, for a person. */
  reason: string;
  /** The Profile's id. */
  profile: string;
  /** The digest of the snapshot. */
  snapshot_digest: string;
  /** As the Profile's `random_seed`, it repeats this attempt's draws. */
  seed: number;
  /** The git tree that was last verified, and that a pass is for. */
  tree: string | null;
  /** The last verify result; null if there has been none. */
  verify: Verification | null;
  /** What the Observers cost, in US dollars. */
  cost_usd: number;
  /** How many Roles the Profile has. */
  roles: number;
  /** How many Observers ran, ordinary and terminal. */
  activations: number;
  /** How many reviews ended with no verdict. */
  no_verdicts: number;
  /** How many findings passed their checks. */
  findings: number;
  /** How many messages the Worker was sent. */
  corrections: number;
  /** How many terminal cycles ran. */
  terminal_cycles: number;
  /** The findings that are unresolved. */
  open_findings: RoleFinding[];
  /** What plain code found in the change, as of `tree`. */
  signals: Signal[];
  /** How many files the task has changed, as of `tree`; null before the Worker's first stop. */
  changed_files: number | null;
  /** Those of them that are secret, so that no Observer saw their contents. */
  withheld_files: string[];
}
