// Failing tests, signals and findings in one form, for the reports that put each at its line.
import type { Signal } from "../git/signal.ts";
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import { plainLog } from "../observers/quotes.ts";
import type { Waiver } from "../records/decisions.ts";
import type { RuledSignal } from "../records/summary.ts";
import { reproductionText } from "../review/conclusion.ts";
import { isOldFailure } from "../review/old_failures.ts";
import type { FailedTest } from "../review/verify.ts";

/** What a remark does to the change, from the most to the least. */
const EFFECTS = ["block", "waived", "allowed", "cleared", "note"] as const;

/** These point at a line of the old file, since the new one no longer has it. */
const REMOVALS: readonly Signal["kind"][] = ["test_deleted", "assertions_removed"];

/** One thing that a review has to say about a change. */
export interface Remark {
  /** Who says it: a kind of signal, `role/ID` or `test_failed`. */
  rule: string;
  effect: typeof EFFECTS[number];
  title: string;
  detail?: string;
  quote?: string;
  /** The test that shows it. */
  test?: string;
  /** What a test printed. Like a log, it stays out of a pull request. */
  output?: string;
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
  signals: readonly (Signal & Partial<RuledSignal>)[];
  findings: readonly RoleFinding[];
  waivers: readonly Waiver[];
}

/** Tells whether a signal's line is in the old file: it is of a removal, or of the same lines. */
export function oldLinesIn(signals: readonly Signal[]): (signal: Signal) => boolean {
  const placeOf = ({ path, line }: Signal): string => `${line} ${path}`;
  const removals = signals.filter(({ kind }) => REMOVALS.includes(kind));
  const removedAt = new Map(removals.map((removal) => [placeOf(removal), removal.test]));
  return (signal) => {
    if (REMOVALS.includes(signal.kind)) return true;
    const removed = removedAt.get(placeOf(signal));
    return removed !== undefined && Boolean(signal.test?.endsWith(removed));
  };
}

function ofTest({ name, path, line, message }: FailedTest): Remark {
  const title = `the test "${name}" fails`;
  const output = message && plainLog(message);
  return { rule: "test_failed", effect: "block", title, output, path, line };
}

function ofSignal(signal: Found["signals"][number], isOldLine: boolean): Remark {
  const { kind, effect = "note", detail, cleared, path, line, id } = signal;
  return {
    rule: kind,
    effect,
    title: detail,
    detail: cleared && `Cleared: ${cleared}`,
    path,
    line,
    isOldLine,
    id,
  };
}

function ofFinding(finding: RoleFinding): Remark {
  const { role, waived, title, quote, path, line, id, reproduction } = finding;
  const effect = waived ? "waived" : isBinding(finding) ? "block" : "note";
  const detail = [finding.detail, reproductionText(finding)].filter(Boolean).join("\n");
  const proof = reproduction === "reproduced" &&
    { test: finding.test?.content, output: finding.test_output };
  return { rule: `role/${role}`, effect, title, detail, quote, ...proof, path, line, id };
}

/** Every remark, with those that block first. */
export function remarksOf({ failed_tests, signals, findings, waivers }: Found): Remark[] {
  const reasons = new Map(waivers.map(({ id, reason }) => [id, reason]));
  const isOld = oldLinesIn(signals);
  // Tests that failed before the change too have signals of their own, which can be waived.
  const tests = signals.some(isOldFailure) ? [] : failed_tests;
  return [
    ...tests.map(ofTest),
    ...signals.map((signal) => ofSignal(signal, isOld(signal))),
    ...findings.map(ofFinding),
  ]
    .map((remark) => ({ ...remark, reason: reasons.get(remark.id ?? "") }))
    .sort((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect));
}
