// The last step of a cycle: its own record, and what outlasts it.
import type { Redact } from "../../base/redact.ts";
import { dutiesFor, type Settings } from "../config/settings.ts";
import type { Store } from "../../store/store.ts";
import { mayBeWork } from "../git/hidden.ts";
import type { Hidden } from "../git/workspace.ts";
import type { CommandExamination, Verification } from "../observers/evidence.ts";
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import type { Review } from "../observers/reviews.ts";
import type { Artifacts } from "../records/artifacts.ts";
import { type Pass, type PassSettings, recordOutcome } from "../records/passes.ts";
import type { DecisionStore, Raised, Waiver } from "../records/decisions.ts";
import type { RoleRequirement, RuledSignal } from "../records/summary.ts";
import type { Decision } from "./decide.ts";
import type { Reviewers } from "./reviewers.ts";
import { type Policy, raisedOf } from "./policy.ts";
import type { Base } from "../git/base.ts";
import { pathsOf, type Subject } from "./subject.ts";

/** What every release has written to a cycle's `decision.json`. */
export interface StoredCycle extends Decision {
  attempt: number;
  cycle: number;
  task: string;
  base: Base;
  tree: string;
  tree_after: string;
  verify: Verification | null;
  signals: RuledSignal[];
  reviews: Review[];
  /** Set when the change has earned one. */
  pass: Pass | null;
  examinations?: CommandExamination[];
  blocking?: Raised[];
  answer?: string | null;
  /** The Worker's last message, as the Roles were shown it. */
  claim?: string;
  /** What the Roles could quote, if that is not the whole of `task`. */
  asked?: string;
}

/** A cycle's `decision.json`. With the task's private objects, it is enough to replay the review. */
export interface CycleRecord extends StoredCycle {
  /** The first fault in plain words, or else the reason. */
  headline: string;
  /** The Profiles whose Roles were due, with commas between them. */
  profile: string;
  /** The verify commands that were due. */
  verify_command: string | null;
  hidden: Hidden[];
  examinations: CommandExamination[];
  /** The Roles' findings, after the blocks that stand from earlier reviews. */
  findings: RoleFinding[];
  requirements: RoleRequirement[];
  /** The signals and findings that stop the change. */
  blocking: Raised[];
  waivers: Waiver[];
  /** The Worker's answer, if this cycle was held to read it. */
  answer: string | null;
}

/** Where a cycle's outcome is kept for later commands. */
export interface Ledger {
  passes: Store;
  decisions: DecisionStore;
  root: string;
  /** The folder that verify runs in. */
  cwd: string;
  redact: Redact;
  now(): number;
}

/** What the user should know of the Roles' runs, such as a clearing with a false quote. */
export function noticesOf({ reviews }: StoredCycle): string[] {
  return [...new Set(reviews.flatMap(({ notices = [] }) => notices))];
}

/** Whether a project that uses Roles asks for none on these paths. */
export function needsNoRole(settings: Settings, changedPaths: readonly string[]): boolean {
  const usesRoles = [settings, ...settings.paths].some(({ profile }) => profile !== null);
  return usesRoles && dutiesFor(settings, changedPaths).profiles.length === 0;
}

function passSettingsOf(settings: Settings, { rules, examine }: Policy): PassSettings {
  const { signals, tests, test_report } = settings;
  return { rules: rules.name, signals, tests, test_report, examine };
}

/**
 * The pass that a cycle has earned, if any.
 * A change that needs no Role earns one by being `observed`, or else it could never be committed.
 */
export async function passOf(
  record: CycleRecord,
  { reviewers, policy }: { reviewers: Reviewers; policy: Policy },
  { workspace, base, settings }: Subject,
): Promise<Pass | null> {
  const { decision, tree, signals, hidden } = record;
  const isExempt = decision === "observed" &&
    needsNoRole(settings, pathsOf(await workspace.changes(base.tree, tree)));
  if (decision !== "passed" && !isExempt) return null;
  return {
    tree,
    excludes: workspace.excludes,
    base,
    profile: reviewers.profile,
    snapshot_digest: reviewers.digest,
    verify_command: record.verify_command,
    allowed_signals: [...policy.allowedSignals],
    signals: [...new Set(signals.map(({ kind }) => kind))],
    hidden: hidden.filter(mayBeWork).map(({ path }) => path),
    settings: passSettingsOf(settings, policy),
    waivers: record.waivers,
    cleared: signals.filter(({ effect }) => effect === "cleared")
      .map((signal) => ({ ...raisedOf([signal], [])[0]!, ...signal.explanation! })),
    not_examined: record.examinations.flatMap(({ not_examined }) => not_examined)
      .map(({ cause }) => cause),
  };
}

/** Writes a cycle's findings and its decision among the artifacts. */
export async function keepRecord(
  record: CycleRecord,
  { audience }: Policy,
  artifacts: Artifacts,
): Promise<void> {
  const { cycle, decision, reviews } = record;
  for (const finding of reviews.flatMap(({ findings }) => findings)) {
    const isSent = decision === "revise" && isBinding(finding);
    await artifacts.finding(finding, audience === "person" || isSent, { cycle });
  }
  await artifacts.cycle(cycle, { "decision.json": record });
}

/**
 * Keeps what later commands need of a cycle: its ids, and its pass or refusal.
 * `from` is the id of the review or the task, if its folder is kept.
 */
export async function keepOutcome(
  record: CycleRecord,
  from: string | null,
  { passes, decisions, root, cwd, redact, now }: Ledger,
): Promise<void> {
  const { attempt, cycle, decision, reason } = record;
  await decisions.keepRaised(record.blocking, { from, attempt, cycle }, root);
  const refused = decision === "blocked" || decision === "revise" ? reason : null;
  const at = new Date(now()).toISOString();
  await recordOutcome(passes, { ...record, refused }, { root, cwd, at }, redact);
}
