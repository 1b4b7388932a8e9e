// The stored record of one terminal cycle.
import type { Base } from "../git/base.ts";
import type { Hidden } from "../git/workspace.ts";
import type { CommandExamination, Verification } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { Review } from "../observers/reviews.ts";
import type { Raised, Waiver } from "./decisions.ts";
import type { Pass } from "./passes.ts";
import type { RoleRequirement, RuledSignal } from "./summary.ts";

/** A cycle's outcome. `observed` is the best that a cycle with no Role can have. */
export interface Decision {
  decision: "passed" | "observed" | "revise" | "blocked" | "incomplete";
  reason: string;
}

/** A cycle's `decision.json`. With the task's private objects, it is enough to replay the review. */
export interface CycleRecord extends Decision {
  attempt: number;
  cycle: number;
  /** The first fault in plain words, or else the reason. */
  headline: string;
  task: string;
  base: Base;
  tree: string;
  tree_after: string;
  /** The Profiles whose Roles were due, with commas between them. */
  profile: string;
  /** The verify commands that were due. */
  verify_command: string | null;
  verify: Verification | null;
  signals: RuledSignal[];
  hidden: Hidden[];
  examinations: CommandExamination[];
  reviews: Review[];
  /** The Roles' findings, after the blocks that stand from earlier reviews. */
  findings: RoleFinding[];
  requirements: RoleRequirement[];
  /** The signals and findings that stop the change. */
  blocking: Raised[];
  waivers: Waiver[];
  /** The Worker's last message, as the Roles were shown it. */
  claim?: string;
  /** The Worker's answer, if this cycle was held to read it. */
  answer: string | null;
  /** Set when the change has earned one. */
  pass: Pass | null;
}
