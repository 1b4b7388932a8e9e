// What verify's own run shows beside the baseline: did it heed its failures, and run every test?
import { counted } from "../../base/text/counted.ts";
import type { Facts, Test } from "../languages/facts.ts";
import type { Signal } from "../git/signal.ts";
import { oncePer } from "../languages/source/lookup.ts";
import type { TestResult } from "../runners/results.ts";
import {
  capped,
  type Comparison,
  culpritOf,
  type Findings,
  fingerprintOf,
  listed,
  placeOf,
  quoted,
  resultsBefore,
  wholeBaseline,
} from "./findings.ts";

/** A signal about the run as a whole. It points at the change's likeliest file. */
function runSignal(comparison: Comparison, kind: Signal["kind"], detail: string): Signal {
  const { path, line, texts } = culpritOf(comparison, { before: undefined, after: undefined });
  return { kind, path, line, detail, fingerprint: fingerprintOf(...texts) };
}

/** Finds failures that verify's exit code does not tell of. */
export function judgeFailures(comparison: Comparison): Findings {
  const { verify, unreliable, change } = comparison;
  if (!verify.isGreen) return { signals: [] };
  const failed = verify.having("failed").filter(([key]) => !unreliable.has(key))
    .map(([, test]) => test)
    .concat(verify.unloaded.filter(({ file, suite }) => file || suite))
    // A test may itself run tests that are meant to fail, in a folder of its own.
    .filter(({ file }) => !file || !/^\/|(^|\/)(fixtures?|__fixtures__|testdata)\//.test(file));
  const signals = capped(failed.map((test): Signal => {
    const { path, line } = placeOf(comparison, test);
    const detail = `${quoted(test.name)} failed, yet verify exited with 0`;
    const fingerprint = fingerprintOf(test.name, change.now.files.get(path)?.id);
    return { kind: "failure_ignored", path, line, detail, test: test.name, fingerprint };
  }));

  const [runner] = verify.record.tests?.unfinished ?? [];
  if (!runner) return { signals };
  const detail = `verify exited with 0 before ${runner} had finished`;
  if (!wholeBaseline(comparison)?.record.tests?.unfinished.includes(runner)) {
    return { signals: [...signals, runSignal(comparison, "failure_ignored", detail)] };
  }
  const cause = `${detail}, as it did before this change`;
  return { signals, gaps: [{ cause, mend: "find what ends the test process early" }] };
}

/** The tests that ran on the old code. */
function ranBefore(comparison: Comparison): [string, TestResult][] {
  return resultsBefore(comparison).filter(([, { outcome }]) => outcome !== "skipped");
}

/** The tests that ran at the base and not in verify, under the names that they had. */
function missingTests(comparison: Comparison): [string, TestResult][] {
  const { verify, unreliable } = comparison;
  return ranBefore(comparison).filter(([key, test]) =>
    !unreliable.has(key) && ["skipped", "absent"].includes(verify.outcomeOf(key, test))
  );
}

/**
 * The missing tests that are still in the files. A test that was renamed, moved or given other
 * rows has results under other names, so results are counted against definitions.
 */
export function testsNotRun(comparison: Comparison): TestResult[] {
  const { verify, after, change } = comparison;
  const missing = missingTests(comparison);
  if (missing.length === 0) return [];
  const ran = verify.having("passed", "failed").map(([, test]) => test);
  const filesThatRan = new Set(ran.map(({ file }) => file));
  const results = new Map<Test | undefined, number>();
  for (const [definition] of ran.map((test) => after.all(test))) {
    results.set(definition, (results.get(definition) ?? 0) + 1);
  }
  const resultsAtBase = new Map<Test | undefined, number>();
  for (const [, test] of ranBefore(comparison)) {
    const [definition] = after.all(test);
    resultsAtBase.set(definition, (resultsAtBase.get(definition) ?? 0) + 1);
  }

  return missing.filter(([key, test]) => {
    if (verify.outcomeOf(key, test) === "skipped") return true;
    const written = after.all(test);
    const [first] = written;
    if (first) {
      return (results.get(first) ?? 0) < Math.min(written.length, resultsAtBase.get(first)!);
    }
    // Its name is computed, so only a whole file that gave no result is sure to be left out.
    const file = after.fileOf(test);
    if (!file || !change.now.files.has(file) || filesThatRan.has(file)) return false;
    return !change.tests.includes(file) || comparison.before.all(test).length === 0 &&
        Boolean(change.now.facts(file)?.tests.length);
  }).map(([, test]) => test);
}

const testsWithSkips = oncePer(({ tests }: Facts) => tests.filter(({ skips }) => skips.length > 0));

/** Whether a skip in their file may reach tests that are written so. With none, nothing is known. */
function mayBeSkipped(written: readonly Test[]): boolean {
  return written.length === 0 ||
    written.some(({ file, start, end, skippedBy }) =>
      skippedBy || file.skips.some(({ covers }) => covers === undefined) ||
      testsWithSkips(file).some((outer) => outer.start <= start && end <= outer.end)
    );
}

/** Finds old tests that are still written down and did not run. */
export function judgeMissing(comparison: Comparison): Findings {
  const { verify, change, diffSignals } = comparison;
  if (resultsBefore(comparison).length === 0) return { signals: [] };
  if (!verify.record.tests?.runners.length && change.settings.length === 0) {
    const cause = "verify gave no result for any test, though it did before this change";
    const mend = "if a cache answered for the tests, turn it off in the verify command";
    return { signals: [], gaps: [{ cause, mend }] };
  }

  // A skip that the diff shows has its own signal, and one fault needs only one.
  const skips = diffSignals
    .filter(({ kind, form }) => kind === "test_skipped" && form !== "new_test");
  const marked = new Set(skips.map(({ path }) => path));
  const focused = new Set(skips.filter(({ form }) => form === "only").map(({ path }) => path));
  const byFile = new Map<string, TestResult[]>();
  for (const test of testsNotRun(comparison)) {
    const { path } = placeOf(comparison, test);
    if (focused.has(path) || (marked.has(path) && mayBeSkipped(comparison.after.all(test)))) {
      continue;
    }
    if (!byFile.has(path)) byFile.set(path, []);
    byFile.get(path)!.push(test);
  }
  const signals = [...byFile].map(([path, tests]): Signal => {
    const names = tests.map(({ name }) => name);
    const detail = tests.length === 1
      ? `${listed(names)} ran before this change, is still there, and did not run`
      : `${counted(tests.length, "test")} ran before this change, are still there, and did not ` +
        `run: ${listed(names)}`;
    const { line } = placeOf(comparison, tests[0]!);
    const fingerprint = fingerprintOf(names.join("\n"));
    return { kind: "tests_not_run", path, line, detail, test: names[0], fingerprint };
  });
  return { signals: capped(signals) };
}
