import type { Signal } from "../git/signal.ts";
import type { CommandExamination, Verification } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { Requirement } from "../observers/port.ts";
import type { Waiver } from "./decisions.ts";

/** A Role's word that a signal was asked for. The quote has been checked. */
export interface Explanation {
  /** The Role's id. */
  role: string;
  /** The words that ask for it. */
  asked: string;
  /** Why they do. */
  reason: string;
  /** Where they are: in what a person asked, or only in the author's own commit messages. */
  source: "task" | "commits";
}

/** A requirement, with the Role that listed it. */
export interface RoleRequirement extends Requirement {
  /** The Role's id. */
  role: string;
  /** For `overseer waive`, if it is missing. */
  id?: string;
}

/** A signal, with what the rules in force made of it. */
export interface RuledSignal extends Signal {
  /** For `overseer waive`. It stays the same while the lines that it concerns do. */
  id: string;
  /** Only `block` stops a change. `allowed` and `waived` are a person's word, `cleared` a Role's. */
  effect: "block" | "note" | "allowed" | "waived" | "cleared";
  /** Why it is harmless: what the examination showed, or the quote and reason that cleared it. */
  cleared?: string;
  /** Set if a Role found that it was asked for. It still blocks until every Role approves. */
  explanation?: Explanation;
}

/**
 * How oversight ended.
 *
 * - `disabled`: it was not asked for.
 * - `observed`: nothing blocks, but no terminal Role reviewed the change. This is no pass.
 * - `passed`: every terminal Role approved the tree, and nothing blocks it.
 * - `blocked`: a finding, a signal or a verify failure is unresolved.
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
  /** The first fault in plain words, with its file and line. With no fault, the same as `reason`. */
  headline?: string;
  /** Whether the work is done, and what shows it, in a sentence or two. */
  conclusion?: string;
  /** What the task asks for, as the terminal Roles last listed it. */
  requirements?: RoleRequirement[];
  /** Things to know of the last cycle that did not decide the status. */
  notices?: string[];
  /** The Profile's id. Empty when there is none. */
  profile: string;
  /** The digest of the snapshot. Empty when there is no Profile. */
  snapshot_digest: string;
  /** As the Profile's `random_seed`, it repeats this attempt's draws. */
  seed: number;
  /** The git tree that was last verified, and that a pass is for. */
  tree: string | null;
  /** The last verify result; null if there has been none. */
  verify: Verification | null;
  /** What the Observers cost, in US dollars. */
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. They are no part of `cost_usd`. */
  unpriced_tokens?: number;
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
  signals: (Signal & Partial<RuledSignal>)[];
  /** How many files the task has changed, as of `tree`; null before the Worker's first stop. */
  changed_files: number | null;
  /** Those of them that are secret, so that no Observer saw their contents. */
  withheld_files: string[];
  /** The findings that force no revision: minor ones, and those that were waived. */
  noted_findings?: RoleFinding[];
  /** The examination of each verify command, as of `tree`. */
  examinations?: CommandExamination[];
  /** The waivers that let a signal or a finding through. */
  waivers?: Waiver[];
  /** What the Worker said when it was sent back and changed nothing. */
  worker_answer?: string | null;
}
