// Failing tests, signals and findings in one form, for the reports that put each at its line.
import type { Signal } from "../../overseer/git/signal.ts";
import type { RoleFinding } from "../../overseer/observers/findings.ts";
import type { Waiver } from "../../overseer/records/decisions.ts";
import type { RuledSignal } from "../../overseer/records/summary.ts";
import type { FailedTest } from "../../overseer/review/verify.ts";

/** What a remark does to the change, from the most to the least. */
const EFFECTS = ["block", "waived", "allowed", "note"] as const;

/** These point at a line of the old file, since the new one no longer has it. */
export const REMOVALS: readonly Signal["kind"][] = ["test_deleted", "assertions_removed"];

/** One thing that a review has to say about a change. */
export interface Remark {
  /** Who says it: a kind of signal, `role/ID` or `test_failed`. */
  rule: string;
  effect: typeof EFFECTS[number];
  title: string;
  detail?: string;
  quote?: string;
  /** From the top of the work tree. */
  path?: string;
  line?: number;
  isOldLine?: boolean;
  /** For `overseer waive`. */
  id?: string;
  /** Why a person let it through. */
  reason?: string;
}

/** What a review or a task has found. */
export interface Found {
  failed_tests: readonly FailedTest[];
  /** A task of the first release stored its signals with no effect, and none of them blocked. */
  signals: readonly (Signal & Partial<RuledSignal>)[];
  findings: readonly RoleFinding[];
  waivers: readonly Waiver[];
}

function ofTest({ name, path, line }: FailedTest): Remark {
  return { rule: "test_failed", effect: "block", title: `the test "${name}" fails`, path, line };
}

function ofSignal(signal: Found["signals"][number]): Remark {
  const { kind, effect = "note", detail, cleared, path, line, id } = signal;
  return {
    rule: kind,
    effect,
    title: detail,
    detail: cleared && `Cleared: ${cleared}`,
    path,
    line,
    isOldLine: REMOVALS.includes(kind),
    id,
  };
}

function ofFinding(finding: RoleFinding): Remark {
  const { role, severity, waived, title, detail, quote, path, line, id } = finding;
  const unwaived = severity === "minor" ? "note" : "block";
  const effect = waived ? "waived" : unwaived;
  return { rule: `role/${role}`, effect, title, detail, quote, path, line, id };
}

/** Every remark, with those that block first. */
export function remarksOf({ failed_tests, signals, findings, waivers }: Found): Remark[] {
  const reasons = new Map(waivers.map(({ id, reason }) => [id, reason]));
  return [...failed_tests.map(ofTest), ...signals.map(ofSignal), ...findings.map(ofFinding)]
    .map((remark) => ({ ...remark, reason: reasons.get(remark.id ?? "") }))
    .sort((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect));
}
