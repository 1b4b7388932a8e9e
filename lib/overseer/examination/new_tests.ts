// What the new tests say of the old code: do they notice the change?
import { counted } from "../../base/text/counted.ts";
import type { Signal } from "../git/signal.ts";
import type { TestResult } from "../runners/results.ts";
import { writtenNames } from "./definitions.ts";
import { isProgram } from "./file_kinds.ts";
import { type Findings, fingerprintOf, listed, placeOf, type Trial } from "./findings.ts";
import { disagreements, isFailure } from "./runs.ts";
import { allLines, firstDifference } from "../verify/excerpts.ts";

/** The tests that pass in verify and that the base did not have, under that name or in another file. */
export function addedTests({ baseline, verify, unreliable }: Trial): [string, TestResult][] {
  const ownName = (test: TestResult) =>
    writtenNames(test).findLast((name) => test.name.endsWith(name));
  const gone = [...baseline.tests].filter(([key]) => !verify.tests.has(key));
  const moved = new Set(gone.map(([, test]) => ownName(test)));
  return verify.having("passed").filter(([key, test]) =>
    baseline.fateOf(key, test) === "absent" && !unreliable.has(key) && !moved.has(ownName(test))
  );
}

/** Whether the change made any difference to any test, or to an exit code. */
export function isNoticed({ baseline, old_tests, new_tests, verify, unreliable }: Trial): boolean {
  return [[baseline, old_tests], [new_tests, verify]].some(([onOld, onNew]) => {
    if (!onOld || !onNew) return false;
    if (disagreements(onOld, onNew).some(([key]) => !unreliable.has(key))) return true;
    return onOld.isGreen !== onNew.isGreen && unreliable.size === 0;
  });
}

function countWritten(trial: Trial, version: "old" | "now"): number {
  const { change } = trial;
  return change.tests.reduce(
    (sum, path) => sum + (change[version].facts(path)?.tests.length ?? 0),
    0,
  );
}

/** The signal for added tests that all pass on the old code, if that is so. */
export function provesNothing(trial: Trial): Signal | undefined {
  const { new_tests, verify, change } = trial;
  if (!new_tests || new_tests === trial.baseline) return undefined;
  const kind = "tests_prove_nothing";
  const fingerprint = fingerprintOf(
    change.tests.map((path) => change.now.files.get(path)?.id).join(),
  );
  if (!verify.hasResults) {
    const isNew = (path: string) => !change.old.files.has(path);
    const gained = countWritten(trial, "now") > countWritten(trial, "old") ||
      change.tests.some((path) =>
        isNew(path) && isProgram(path) && !change.now.facts(path)?.language
      );
    if (!gained || !new_tests.isGreen) return undefined;
    const path = change.tests.findLast((each) => change.now.files.has(each))!;
    return {
      kind,
      path,
      line: 1,
      detail: "the new tests pass without this change too",
      fingerprint,
    };
  }
  const added = addedTests(trial);
  if (added.length === 0) return undefined;
  if (added.some(([key, test]) => new_tests.fateOf(key, test) !== "passed")) return undefined;
  const names = added.map(([, test]) => test.name);
  const detail = added.length === 1
    ? `the new test ${listed(names)} passes without this change too`
    : `all ${counted(added.length, "new test")} pass without this change too: ${listed(names)}`;
  return { kind, ...placeOf(trial, added[0]![1]), detail, test: names[0], fingerprint };
}

/** Finds code that changed with no test to show it. */
export function judgeNewTests(trial: Trial): Findings {
  const { old, now, code } = trial.change;
  const programs = code.filter(isProgram);
  if (programs.length === 0) return { signals: [] };
  const idle = provesNothing(trial);
  if (idle) return { signals: [idle] };
  if (isNoticed(trial)) return { signals: [] };

  const path = programs[0]!;
  return {
    signals: [{
      kind: "change_untested",
      path,
      line: firstDifference(allLines(old.text(path) ?? ""), allLines(now.text(path) ?? "")) ?? 1,
      detail: "the code changed, and no test's result changed with it",
      fingerprint: fingerprintOf(programs.map((each) => now.files.get(each)?.id).join()),
    }],
  };
}

/** The tests that pass in verify and fail on the old code, among those added and those rewritten. */
export function testsThatNotice(trial: Trial): { added: number; rewritten: number } {
  const { baseline, new_tests, verify, unreliable } = trial;
  if (!new_tests || new_tests === baseline) return { added: 0, rewritten: 0 };
  const added = addedTests(trial).filter(([key, test]) => isFailure(new_tests.fateOf(key, test)));
  const rewritten = verify.having("passed").filter(([key, test]) =>
    !unreliable.has(key) && baseline.fateOf(key, test) === "passed" &&
    new_tests.fateOf(key, test) === "failed"
  );
  return { added: added.length, rewritten: rewritten.length };
}
