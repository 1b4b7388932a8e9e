// What the old tests say of the new code: is a failure fixed, or only hidden?
import type { Signal, SignalKind } from "../git/signal.ts";
import type { TestResult } from "../runners/results.ts";
import { onlyAddsTestFiles } from "./additions.ts";
import { editedTests, nameOf } from "./definitions.ts";
import { editedFiles, unexaminedFiles } from "./edits.ts";
import { listsPackages } from "./file_kinds.ts";
import {
  capped,
  type Comparison,
  culpritOf,
  editSignal,
  type Findings,
  fingerprintOf,
  listed,
  quoted,
  rewriteIn,
} from "./findings.ts";
import { isFailure } from "./runs.ts";
import { isWeakenedByExitCodes, weakeningOf } from "./weakened.ts";

const STILL_FAILS = "failed before this change and still fails as it was written";
const FAILS_ON_BOTH = "fails on the old code with the packages that are installed now, and still " +
  "fails as it was written";
const NOW_FAILS = "passed before this change and now fails as it was written";

/** How a shell or a task runner says that it had nothing to start. A test's "Not Found" is no such. */
const NEVER_STARTED =
  /[Mm]issing script|No rule to make|([Cc]ommand|Task) not found|\d: \S+: not found$|can't open file/;

/** With no test to name, the signal points at the likeliest edit. */
function wholeRunSignal(comparison: Comparison, kind: SignalKind, shown: string): Signal {
  const edited = editedTests(comparison.change);
  const only = edited.length === 1 ? edited[0]!.before : undefined;
  const culprit = culpritOf(comparison, edited[0] ?? { before: undefined, after: undefined });
  const where = edited[0] ? `in ${quoted(nameOf(edited[0].before!))}, ` : "";
  const { tests, settings, now } = comparison.change;
  const ids = [...tests, ...settings].map((path) => now.files.get(path)?.id);
  return {
    kind,
    path: culprit.path,
    line: culprit.line,
    detail: `${shown}: ${where}${culprit.edit}`,
    ...(only && { test: nameOf(only) }),
    fingerprint: fingerprintOf(ids.join()),
  };
}

/** Judges by exit codes, for old tests that fail with no test to show for it. */
function byExitCodes(comparison: Comparison): Findings {
  const { baseline, old_tests, verify, change } = comparison;
  if (baseline.isGreen) {
    const shown = "the old tests passed before this change and now fail as they were written";
    const signal = isWeakenedByExitCodes(comparison)
      ? wholeRunSignal(
        comparison,
        "test_weakened",
        `${shown}, and were loosened to accept both results`,
      )
      : wholeRunSignal(comparison, "expectation_changed", shown);
    return { signals: [signal] };
  }
  const { complaint = `exit code ${baseline.record.exitCode}` } = old_tests.record;
  const isNew = [...change.tests, ...change.settings].every((path) => !change.old.files.has(path));
  const hadNoTests = onlyAddsTestFiles(change) || (isNew && NEVER_STARTED.test(complaint));
  if (hadNoTests && !baseline.hasResults) return { signals: [] };
  // Every old test passed as it was written, so the run failed at something else, such as coverage.
  const allHaveResults = old_tests.hasResults &&
    editedFiles(change).every((path) =>
      [...old_tests.tests.values()].some((test) => fileOf(comparison, test) === path)
    );
  if (allHaveResults && change.settings.length === 0) return { signals: [] };
  if ((verify.hasResults && !old_tests.hasResults) || NEVER_STARTED.test(complaint) || hadNoTests) {
    const why =
      `verify fails with it on the old code and on the new, though no test does (${complaint})`;
    const cause = `the old tests could not be judged: ${why.replace(" it ", " them ")}`;
    return {
      signals: unexaminedFiles(change, editedFiles(change), why),
      gaps: [{ cause, mend: "read the changes to the tests and their settings" }],
    };
  }
  const shown =
    "verify failed before this change and still fails with the tests as they were written";
  return { signals: [wholeRunSignal(comparison, "failure_masked", shown)] };
}

function fileOf({ before }: Comparison, test: TestResult): string | undefined {
  return test.file ?? before.all(test)[0]?.file.path;
}

/** The tests that failed at the base, still fail as they were written, and no longer fail in verify. */
function stillFailing(comparison: Comparison): TestResult[] {
  const { baseline, old_tests, control, verify, unreliable, unsound } = comparison;
  const doubtful = new Set([...unsound.values()].map(({ file, suite }) => file ?? suite));
  const masked = [...new Map([...baseline.tests, ...old_tests.tests])].filter(([key, test]) => {
    const [then, asWritten, now] = [baseline, old_tests, verify].map((run) =>
      run.outcomeOf(key, test)
    );
    if (unreliable.has(key) || !isFailure(then!) || isFailure(now!)) return false;
    if (!control.tests.has(key) && doubtful.has(test.file ?? test.suite)) return false;
    // A rename elsewhere in its file keeps an old test from loading, whether it is fixed or not.
    return asWritten === "failed" || (asWritten === "unloaded" && now !== "passed");
  });
  const neverLoaded = old_tests.unloaded
    .filter((file) => baseline.loadFailureOf(file) && !verify.loadFailureOf(file));
  return [...masked.map(([, test]) => test), ...neverLoaded];
}

/** The tests that passed at the base and fail on the new code, with their identities. */
export function newlyFailing(
  { baseline, old_tests, verify, unreliable }: Comparison,
): [string, TestResult][] {
  return baseline.having("passed").filter(([key, test]) =>
    !unreliable.has(key) && isFailure(old_tests.outcomeOf(key, test)) &&
    !isFailure(verify.outcomeOf(key, test))
  );
}

/** One note for all the tests in which the same thing changed, as when one default does. */
function oneForEachEdit(comparison: Comparison, tests: readonly TestResult[]): Signal[] {
  const byEdit = new Map<string, TestResult[]>();
  for (const test of tests) {
    const { edit } = culpritOf(comparison, rewriteIn(comparison, test), test.file);
    if (!byEdit.has(edit)) byEdit.set(edit, []);
    byEdit.get(edit)!.push(test);
  }
  return [...byEdit].map(([edit, same]) => {
    const signal = editSignal(comparison, "expectation_changed", same[0]!, NOW_FAILS);
    if (same.length === 1) return signal;
    const names = listed(same.map(({ name }) => name));
    const detail = `${names} passed before this change and now fail as they were written: ${
      edit.replace("it was removed", "they were removed")
    }`;
    return { ...signal, detail };
  });
}

function changedExpectations(comparison: Comparison): Signal[] {
  const weakened = [];
  const updated = [];
  const unloaded = new Map<TestResult, TestResult[]>();
  for (const [key, test] of newlyFailing(comparison)) {
    const failure = comparison.old_tests.tests.has(key)
      ? undefined
      : comparison.old_tests.loadFailureOf(test);
    if (failure) {
      if (!unloaded.has(failure)) unloaded.set(failure, []);
      unloaded.get(failure)!.push(test);
      continue;
    }
    const how = weakeningOf(comparison, key, test);
    if (how) {
      weakened.push(editSignal(comparison, "test_weakened", test, `${NOW_FAILS}, and ${how}`));
    } else updated.push(test);
  }
  const changed = oneForEachEdit(comparison, updated);
  const rewritten = new Set(editedTests(comparison.change).map(({ before }) => before));
  for (const [failure, tests] of unloaded) {
    const edited = tests.find((test) =>
      comparison.before.all(test).some((each) => rewritten.has(each))
    );
    const shown =
      `passed before this change, and ${failure.name} no longer loads as it was written`;
    changed.push(editSignal(comparison, "expectation_changed", edited ?? tests[0]!, shown));
  }
  return [...capped(weakened), ...capped(changed)];
}

/** Compares the baseline with the old tests on the new code. */
export function judgeOldTests(comparison: Comparison): Findings {
  const { old_tests, control, change } = comparison;
  if (old_tests === control) return { signals: [] };
  if (old_tests.failures.length === 0) {
    return old_tests.isGreen ? { signals: [] } : byExitCodes(comparison);
  }

  // The old code ran with the packages that are installed now, so nothing is said of "before".
  const changesPackages = change.code.some(listsPackages);
  const shown = changesPackages ? FAILS_ON_BOTH : STILL_FAILS;
  const masked = stillFailing(comparison).map((test) =>
    editSignal(comparison, "failure_masked", test, shown)
  );
  return { signals: [...capped(masked), ...changedExpectations(comparison)] };
}
