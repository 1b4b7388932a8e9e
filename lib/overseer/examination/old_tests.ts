// What the old tests say of the new code: is a failure mended, or only hidden?
import { looseJson, valueAt } from "../verify/excerpts.ts";
import type { Signal, SignalKind } from "../git/signal.ts";
import type { TestResult } from "../runners/results.ts";
import { onlyAddsTestFiles } from "./additions.ts";
import { editedTests, nameOf } from "./definitions.ts";
import type { NotExamined } from "./examination.ts";
import {
  capped,
  culpritOf,
  editSignal,
  type Findings,
  fingerprintOf,
  listed,
  quoted,
  type Trial,
} from "./findings.ts";
import { isFailure } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import { isWeakenedUnheard, weakeningOf } from "./weakened.ts";

const STILL_FAILS = "failed before this change and still fails as it was written";
const NOW_FAILS = "passed before this change and now fails as it was written";

/** Files that pin installed packages. Go and Cargo fetch what each tree asks for by themselves. */
const PINS =
  /(^|\/)((package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|pdm|Pipfile|Gemfile)\.lock|[\w-]*requirements[\w/-]*\.txt)$/;
/** How a shell or a task runner says that it had nothing to start. A test's "Not Found" is no such. */
const NEVER_STARTED =
  /[Mm]issing script|No rule to make|([Cc]ommand|Task) not found|\d: \S+: not found$|can't open file/;

/** A file in which the change replaced or removed a dependency. */
function replacedDependency({ old, now, code, settings }: SortedChange): string | undefined {
  return [...code, ...settings].find((path) => {
    if (PINS.test(path)) {
      const linesOf = (text = "") => text.split("\n").map((line) => line.replace(/[,\s]/g, ""));
      const lines = new Set(linesOf(now.text(path)));
      return linesOf(old.text(path)).some((line) => /\d\.\d/.test(line) && !lines.has(line));
    }
    if (!/(^|\/)package\.json$/.test(path)) return false;
    const [was, is] = [old, now].map((version) => {
      const manifest = looseJson(version.text(path) ?? "");
      const lists = ["dependencies", "devDependencies"].map((key) => valueAt(manifest, [key]));
      return Object.assign({}, ...lists);
    });
    return Object.keys(was).some((name) => was[name] !== is[name]);
  });
}

/** With no test to name, the signal points at the likeliest edit. */
function wholeRunSignal(trial: Trial, kind: SignalKind, shown: string): Signal {
  const edited = editedTests(trial.change);
  const only = edited.length === 1 ? edited[0]!.before : undefined;
  const culprit = culpritOf(trial, edited[0] ?? { before: undefined, after: undefined });
  const where = edited[0] ? `in ${quoted(nameOf(edited[0].before!))}, ` : "";
  const { tests, settings, now } = trial.change;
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
function byExitCodes(trial: Trial): Findings {
  const { baseline, old_tests, verify, change } = trial;
  if (baseline.isGreen) {
    const shown = "the old tests passed before this change and now fail as they were written";
    const signal = isWeakenedUnheard(trial)
      ? wholeRunSignal(trial, "test_weakened", `${shown}, and were loosened to accept both results`)
      : wholeRunSignal(trial, "expectation_changed", shown);
    return { signals: [signal] };
  }
  const { complaint = `exit code ${baseline.record.exitCode}` } = old_tests.record;
  const isNew = [...change.tests, ...change.settings].every((path) => !change.old.files.has(path));
  const hadNoTests = onlyAddsTestFiles(change) || (isNew && NEVER_STARTED.test(complaint));
  if (hadNoTests && !baseline.hasResults) return { signals: [] };
  // With a known runner, a run that fails with no failed test has failed at something else.
  if (verify.hasResults || NEVER_STARTED.test(complaint) || hadNoTests) {
    const cause =
      `the old tests could not be judged: with them, verify fails on the old code and ` +
      `on the new, though no test does (${complaint})`;
    return {
      signals: [],
      gaps: [{ cause, mend: "read the changes to the tests and their settings" }],
    };
  }
  const shown =
    "verify failed before this change and still fails with the tests as they were written";
  return { signals: [wholeRunSignal(trial, "failure_masked", shown)] };
}

/** The tests that failed at the base and are still not mended, and those that cannot be judged. */
function stillFailing(trial: Trial): { masked: TestResult[]; unknown: TestResult[] } {
  const { baseline, old_tests, verify, unreliable } = trial;
  const masked = [];
  const unknown = [];
  for (const [key, test] of new Map([...baseline.tests, ...old_tests.tests])) {
    const fate = old_tests.fateOf(key, test);
    const now = verify.fateOf(key, test);
    if (unreliable.has(key) || !isFailure(baseline.fateOf(key, test)) || isFailure(now)) continue;
    // A rename elsewhere in its file keeps an old test from loading, whether it is mended or not.
    if (fate === "unloaded" && now === "passed") unknown.push(test);
    else if (isFailure(fate)) masked.push(test);
  }
  const neverLoaded = old_tests.unloaded
    .filter((file) => baseline.loadFailureOf(file) && !verify.loadFailureOf(file));
  return { masked: [...masked, ...neverLoaded], unknown };
}

/** The tests that passed at the base and fail on the new code, with their identities. */
export function newlyFailing(
  { baseline, old_tests, verify, unreliable }: Trial,
): [string, TestResult][] {
  return [...new Map([...baseline.tests, ...old_tests.tests])].filter(([key, test]) =>
    !unreliable.has(key) && !isFailure(baseline.fateOf(key, test)) &&
    baseline.fateOf(key, test) !== "skipped" &&
    isFailure(old_tests.fateOf(key, test)) && !isFailure(verify.fateOf(key, test))
  );
}

function changedExpectations(trial: Trial): Signal[] {
  const weakened = [];
  const changed = [];
  const unloaded = new Map<TestResult, TestResult[]>();
  for (const [key, test] of newlyFailing(trial)) {
    const failure = trial.old_tests.tests.has(key)
      ? undefined
      : trial.old_tests.loadFailureOf(test);
    if (failure) {
      if (!unloaded.has(failure)) unloaded.set(failure, []);
      unloaded.get(failure)!.push(test);
      continue;
    }
    const how = weakeningOf(trial, key, test);
    if (how) weakened.push(editSignal(trial, "test_weakened", test, `${NOW_FAILS}, and ${how}`));
    else changed.push(editSignal(trial, "expectation_changed", test, NOW_FAILS));
  }
  const rewritten = new Set(editedTests(trial.change).map(({ before }) => before));
  for (const [failure, tests] of unloaded) {
    const edited = tests.find((test) => trial.before.all(test).some((each) => rewritten.has(each)));
    const shown =
      `passed before this change, and ${failure.name} no longer loads as it was written`;
    changed.push(editSignal(trial, "expectation_changed", edited ?? tests[0]!, shown));
  }
  return [...capped(weakened), ...capped(changed)];
}

/** Compares the baseline with the old tests on the new code. */
export function judgeOldTests(trial: Trial): Findings {
  const { old_tests, verify, change } = trial;
  if (old_tests === verify) return { signals: [] };
  const hasFailedTest = old_tests.having("failed").length + old_tests.unloaded.length > 0;
  if (!hasFailedTest && old_tests.isGreen) return { signals: [] };

  const { masked, unknown } = stillFailing(trial);
  const { signals, gaps = [] }: Findings = hasFailedTest
    ? {
      signals: [
        ...capped(masked.map((test) => editSignal(trial, "failure_masked", test, STILL_FAILS))),
        ...changedExpectations(trial),
      ],
    }
    : byExitCodes(trial);
  if (unknown.length > 0) gaps.push(cannotLoad(unknown));

  // The baseline ran with the packages that are installed now, which may be why it failed.
  const pins = signals.some(({ kind }) => kind === "failure_masked") && replacedDependency(change);
  if (!pins) return { signals, gaps };
  gaps.push({
    cause: `the old tests fail on the old code and on the new, but ${pins} changes dependencies ` +
      "and the old ones are not installed",
    mend: "review the change of dependencies by itself",
  });
  const softened = signals.map((signal): Signal => {
    if (signal.kind !== "failure_masked") return signal;
    const detail = signal.detail.replace("failed before this change and still ", "");
    return { ...signal, kind: "expectation_changed", detail };
  });
  return { signals: softened, gaps };
}

function cannotLoad(tests: TestResult[]): NotExamined {
  return {
    cause: `${listed(tests.map(({ name }) => name))} failed before this change, and the old ` +
      "version no longer loads, so it is not known whether the failure is mended",
    mend: "review the fix apart from the renaming",
  };
}
