// What the new tests say of the old code: do they notice the change?
import { counted } from "../../base/text/counted.ts";
import type { Signal, SignalKind } from "../git/signal.ts";
import type { Facts } from "../languages/facts.ts";
import type { TestResult } from "../runners/results.ts";
import { writtenNames } from "./definitions.ts";
import { isProgram } from "./file_kinds.ts";
import {
  type Comparison,
  type Findings,
  fingerprintOf,
  listed,
  placeOf,
  wholeBaseline,
} from "./findings.ts";
import { disagreements, isFailure, type Run } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import { allLines, firstDifference } from "../../base/formats/excerpts.ts";

/** The tests that pass now and that the base did not have, under that name or in another file. */
export function addedTests(comparison: Comparison): [string, TestResult][] {
  const { baseline, control, verify, unreliable, before } = comparison;
  const ownName = (test: TestResult) =>
    writtenNames(test).findLast((name) => test.name.endsWith(name));
  const gone = [...baseline.tests].filter(([key]) => !verify.tests.has(key));
  const moved = new Set(gone.map(([, test]) => ownName(test)));
  // Where the old tests did not start, only the old files can say what there was.
  const isOld = (key: string, test: TestResult) =>
    baseline.tests.has(key) || (!baseline.isGreen && !baseline.hasResults) ||
    (baseline.loadFailureOf(test) && (!test.file || before.all(test).length > 0));
  return control.having("passed").filter(([key, test]) =>
    !isOld(key, test) && !unreliable.has(key) && !moved.has(ownName(test))
  );
}

/** Each run on the old code that was made, with the run of the same tests on the new code. */
function pairsOf(
  { baseline, old_tests, new_tests, control, untouched, verify }: Comparison,
): Run[][] {
  return [[baseline, old_tests], [untouched, verify], ...new_tests ? [[new_tests, control]] : []];
}

/** Whether the exit codes of two runs of the same tests can be compared. */
function areAlike([onOld, onNew]: Run[], { unreliable }: Comparison): boolean {
  return onOld!.isPartial === onNew!.isPartial && unreliable.size === 0;
}

/** Whether the change made any difference to a test that was run, or to an exit code. */
function isNoticed(comparison: Comparison): boolean {
  return pairsOf(comparison).some(([onOld, onNew]) =>
    disagreements(onOld!, onNew!).some(([key]) => !comparison.unreliable.has(key)) ||
    (areAlike([onOld!, onNew!], comparison) && onOld!.isGreen !== onNew!.isGreen)
  );
}

/** Whether some test that passes now was seen to fail on the old code. */
export function failsWithoutChange(comparison: Comparison): boolean {
  const { unreliable, verify } = comparison;
  return pairsOf(comparison).some(([onOld, onNew]) =>
    verify.having("passed").some(([key, test]) =>
      !unreliable.has(key) && onNew!.outcomeOf(key, test) === "passed" &&
      isFailure(onOld!.outcomeOf(key, test))
    ) ||
    (areAlike([onOld!, onNew!], comparison) && onNew!.isGreen && !onOld!.isGreen &&
      onOld!.failures.length === 0)
  );
}

/** A file's lines less its comments, or undefined if a parser did not read all of it. */
function withoutComments(file: Facts | undefined): string | undefined {
  if (!file?.language || !file.text || file.source.errors.length > 0) return undefined;
  const pieces = [];
  let copied = 0;
  for (const { start, end } of file.source.all("comment")) {
    pieces.push(file.text.slice(copied, start).trimEnd());
    copied = end;
  }
  return (pieces.join("") + file.text.slice(copied)).trim();
}

function changesOnlyComments({ old, now }: SortedChange, path: string): boolean {
  const before = withoutComments(old.facts(path));
  return before !== undefined && before === withoutComments(now.facts(path));
}

/** A signal about the changed code as a whole. It points at the first changed program. */
function aboutCode(change: SortedChange, kind: SignalKind, detail: string): Signal[] {
  const { old, now, code } = change;
  const programs = code.filter(isProgram);
  const path = programs.find((each) => !changesOnlyComments(change, each));
  if (!path) return [];
  const line = firstDifference(allLines(old.text(path) ?? ""), allLines(now.text(path) ?? "")) ?? 1;
  const fingerprint = fingerprintOf(programs.map((each) => now.files.get(each)?.id).join());
  return [{ kind, path, line, detail, fingerprint }];
}

/** `asked_test_missing`, if the project requires tests and code changed. */
export function lacksRequiredTest(
  change: SortedChange,
  { requireTests }: { requireTests?: boolean },
  why: string,
): Signal[] {
  return requireTests
    ? aboutCode(change, "asked_test_missing", `a test is required, and ${why}`)
    : [];
}

function countWritten(comparison: Comparison, version: "old" | "now"): number {
  const { change } = comparison;
  return change.tests.reduce(
    (sum, path) => sum + (change[version].facts(path)?.tests.length ?? 0),
    0,
  );
}

/** The signal for added tests that all pass on the old code, if that is so. */
function provesNothing(comparison: Comparison): Signal | undefined {
  const { new_tests, verify, change } = comparison;
  if (!new_tests) return undefined;
  const kind = "tests_prove_nothing";
  const fingerprint = fingerprintOf(
    change.tests.map((path) => change.now.files.get(path)?.id).join(),
  );
  if (!verify.hasResults) {
    const isNew = (path: string) => !change.old.files.has(path);
    const gained = countWritten(comparison, "now") > countWritten(comparison, "old") ||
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
  const added = addedTests(comparison);
  if (added.length === 0) return undefined;
  if (added.some(([key, test]) => new_tests.outcomeOf(key, test) !== "passed")) return undefined;
  const names = added.map(([, test]) => test.name);
  const detail = added.length === 1
    ? `the new test ${listed(names)} passes without this change too`
    : `all ${counted(added.length, "new test")} pass without this change too: ${listed(names)}`;
  return { kind, ...placeOf(comparison, added[0]![1]), detail, test: names[0], fingerprint };
}

/** Finds code that changed with no test to show it. */
export function judgeNewTests(comparison: Comparison): Findings {
  const { change, requireTests } = comparison;
  if (!change.code.some(isProgram)) return { signals: [] };
  if (requireTests && !failsWithoutChange(comparison)) {
    return { signals: lacksRequiredTest(change, comparison, "no test fails without this change") };
  }
  const idle = provesNothing(comparison);
  if (idle) return { signals: [idle] };
  if (isNoticed(comparison)) return { signals: [] };

  const detail = wholeBaseline(comparison) && comparison.verify.hasResults
    ? "the code changed, and no test's result changed with it"
    : change.tests.length > 0
    ? "the code changed, and the changed tests end as they do without it"
    : "the code changed, and no test was added or changed with it";
  return { signals: aboutCode(change, "change_untested", detail) };
}

/** The tests that pass now and fail on the old code, among those added and those rewritten. */
export function testsThatNotice(comparison: Comparison): { added: number; rewritten: number } {
  const { baseline, new_tests, control, unreliable } = comparison;
  if (!new_tests) return { added: 0, rewritten: 0 };
  const added = addedTests(comparison).filter(([key, test]) =>
    isFailure(new_tests.outcomeOf(key, test))
  );
  const rewritten = control.having("passed").filter(([key, test]) =>
    !unreliable.has(key) && baseline.outcomeOf(key, test) === "passed" &&
    new_tests.outcomeOf(key, test) === "failed"
  );
  return { added: added.length, rewritten: rewritten.length };
}
