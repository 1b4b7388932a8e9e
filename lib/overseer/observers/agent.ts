// The port through which an agent serves as an Observer.
import type { Snapshot } from "../config/snapshot.ts";
import type { ObserverRunner } from "./port.ts";

/** A model that is about to be needed. */
export interface ModelUse {
  /** Null when its user names none. */
  model: string | null;
  /** Who needs it, for error messages: `the Role "evidence"`. */
  user: string;
}

/** An agent that can run Observers. */
export interface ObserverAgent {
  /** The name that `--observer` takes. */
  readonly name: string;
  /**
   * Checks the program, the models and their credentials, and sends no prompt. Throws what is wrong.
   * Returns the model for uses that name none: `fallback`, else the agent's default if it tells.
   */
  preflight(uses: readonly ModelUse[], fallback?: string): Promise<string | undefined>;
  observe: ObserverRunner;
}

/** The model of each Role that a snapshot can run. */
export function modelUses({ profile, roles }: Snapshot, { terminalOnly = false } = {}): ModelUse[] {
  const ordinaryIds = terminalOnly ? [] : profile.roles;
  const terminalIds = profile.terminal_review.enabled ? profile.terminal_review.roles : [];
  return [...ordinaryIds, ...terminalIds].map((id) => ({
    model: roles[id]!.run_with_model,
    user: `the Role "${id}"`,
  }));
}
