// The last step of a cycle: its own record, and what outlasts it.
import type { Redact } from "../../base/redact.ts";
import { dutiesFor, type Settings } from "../config/settings.ts";
import type { Store } from "../../store/store.ts";
import { mayBeWork } from "../git/hidden.ts";
import { isBinding } from "../observers/findings.ts";
import type { Artifacts } from "../records/artifacts.ts";
import { type Pass, type PassSettings, recordOutcome } from "../records/passes.ts";
import type { CycleRecord } from "../records/cycle.ts";
import type { DecisionStore } from "../records/decisions.ts";
import type { Reviewers } from "./reviewers.ts";
import { type Policy, raisedOf } from "./policy.ts";
import { pathsOf, type Subject } from "./subject.ts";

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
export function noticesOf({ reviews }: CycleRecord): string[] {
  return [...new Set(reviews.flatMap(({ notices = [] }) => notices))];
}

/** Whether a project that uses Roles asks for none on these paths. */
export function needsNoRole(settings: Settings, changedPaths: readonly string[]): boolean {
  const usesRoles = [settings, ...settings.paths].some(({ profile }) => profile !== null);
  return usesRoles && dutiesFor(settings, changedPaths).profiles.length === 0;
}

function passSettingsOf(settings: Settings, { rules, examine }: Policy): PassSettings {
  const { signals, tests, test_report, require_tests } = settings;
  return {
    rules: rules.name,
    signals,
    tests,
    test_report,
    examine,
    ...require_tests && { require_tests },
  };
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
