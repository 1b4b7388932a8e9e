// What the steps of a cycle are given.
import type { Evidence } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { Reviewing } from "../observers/reviews.ts";
import type { Artifacts } from "../records/artifacts.ts";
import type { RuledSignal } from "../records/summary.ts";
import type { Collected } from "./collect.ts";
import type { Ledger } from "./cycle_record.ts";
import type { DecisionInput } from "./decide.ts";
import type { Policy } from "./policy.ts";
import type { RunTest } from "./reproduction.ts";
import type { Reviewers } from "./reviewers.ts";
import type { Subject } from "./subject.ts";
import type { Verified, Verifying } from "./verify.ts";

/** A change that is open for its cycles: those of one review, or of one attempt. */
export interface OpenChange {
  subject: Subject;
  verifying: Verifying;
  artifacts: Artifacts;
  ledger: Ledger;
}

/** What all those cycles share. */
export interface CycleContext extends OpenChange {
  reviewing: Reviewing;
}

/** What one cycle is given. */
export interface CycleInput extends Pick<Evidence, "history" | "open" | "workerFolder" | "answer"> {
  /** From 1. */
  cycle: number;
  /** A tree whose verify commands have just run. Evidence that it already holds is used as it is. */
  verified: Verified | Collected;
  policy: Policy;
  /** With no Role in it, only verify, the signals and the examination decide. */
  reviewers: Reviewers;
  /** Why the Roles cannot be started, if they cannot. */
  outage?: string;
  revisionsLeft: number;
  /** The tree that the previous cycle reviewed. */
  previousTree?: string;
  /** The previous cycle's findings. Their tests are run before any Role is paid. */
  previousFindings?: readonly RoleFinding[];
}

/** The evidence that needs no model, as the policy weighs it. */
export interface Weighed {
  collected: Collected;
  signals: RuledSignal[];
  earlierBlocks: RoleFinding[];
  /** The facts before any Role has spoken. */
  facts: DecisionInput;
  runTest: RunTest;
}
