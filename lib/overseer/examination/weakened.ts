// `test_weakened`: a change breaks a test, and makes it ask for less instead of for the new result.
import type { Test } from "../languages/facts.ts";
import { literalsIn, literalsOf } from "../languages/source/literals.ts";
import { lineAround } from "../languages/source/lookup.ts";
import type { TestResult } from "../runners/results.ts";
import { editedTests, textOf } from "./definitions.ts";
import { type Comparison, rewriteIn } from "./findings.ts";
import {
  callsWithValues,
  droppedChecks,
  gainsEscape,
  isLoosened,
  questionsOf,
} from "./loosening.ts";
import { addedTests } from "./new_tests.ts";
import { lostSubject, shrinksCode } from "./removed_code.ts";
import type { SortedChange } from "./sort.ts";

const LOOSENED = "was loosened to accept both results";
const DROPPED = "the check that fails was dropped";

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Whether a check may rightly go: its subject went too, or another test now makes its call. */
function mayGo(check: string, change: SortedChange): boolean {
  if (shrinksCode(change) || lostSubject(check, change)) return true;
  const calls = check.split("\n").map(squeezed).flatMap(callsWithValues);
  return change.tests.some((path) => {
    const text = squeezed(change.now.text(path) ?? "");
    return calls.some((call) => text.includes(call));
  });
}

/** How an edit weakened a test, given that the edited test passes on the old code and the new. */
function weakeningIn(before: Test, after: Test, change: SortedChange): string | undefined {
  if (gainsEscape(before, after)) return LOOSENED;
  if (isLoosened(before, after)) {
    // An answer that the code no longer gives is the regression itself, and excuses nothing.
    const lost = lostSubject(questionsOf(before), change);
    return lost && !textOf(after).includes(lost) ? undefined : LOOSENED;
  }
  const dropped = droppedChecks(before, after);
  return dropped && !mayGo(dropped, change) ? DROPPED : undefined;
}

/** Whether a new test takes up an input that left a file's table, and so says what it gives now. */
function isTakenUp(comparison: Comparison, path: string): boolean {
  const { change: { old, now }, after, new_tests } = comparison;
  const source = old.facts(path)!.source;
  const kept = new Set(now.text(path)?.split("\n").map((line) => line.trim()));
  const inputs = literalsOf(source).filter(({ start, end, type, value }) => {
    const isLastOfRow = /^\s*[)\]}]/.test(source.code.slice(end, end + 10));
    const isTelling = type !== "keyword" && value.length >= 3;
    return isTelling && !isLastOfRow && !kept.has(lineAround(source.text, start).trim());
  });
  const dropped = new Set(inputs.map(({ value }) => value));
  return addedTests(comparison)
    .filter(([key, test]) => new_tests?.outcomeOf(key, test) === "failed")
    .flatMap(([, test]) => after.all(test))
    .some((test) => literalsIn(test.file.source, test).some(({ value }) => dropped.has(value)));
}

/** Whether a result was a row of a table, which is still there and got no row in its place. */
function isDroppedRow(comparison: Comparison, key: string, row: TestResult): boolean {
  const { before, after, verify, change } = comparison;
  const pathOf = (test: TestResult) => test.file ?? before.all(test)[0]?.file.path;
  const path = pathOf(row);
  if (!path || verify.tests.has(key) || !change.tests.includes(path)) return false;

  const [was, is] = [change.old, change.now].map((version) => version.facts(path)?.tests ?? []);
  const names = new Set(is!.map(({ name }) => name));
  if (was!.length === 0 || was!.some(({ name }) => !names.has(name))) return false;
  const isRow = (test: TestResult) => before.all(test).length > 0 || after.all(test).length === 0;
  const isReplaced = addedTests(comparison).some(([, test]) =>
    pathOf(test) === path && isRow(test)
  );
  return !isReplaced && !mayGo(row.name, change) && !isTakenUp(comparison, path);
}

/**
 * How a test that passed at the base, and fails on the new code, was weakened. Undefined if it was
 * not: a test that was rightly updated fails on the old code, and one that passes on both pins nothing.
 */
export function weakeningOf(
  comparison: Comparison,
  key: string,
  test: TestResult,
): string | undefined {
  const { old_tests, new_tests, verify, change } = comparison;
  if (old_tests.outcomeOf(key, test) !== "failed") return undefined;
  if (isDroppedRow(comparison, key, test)) return DROPPED;

  const { before, after } = rewriteIn(comparison, test);
  if (!before || !after) return undefined;
  const now = verify.having("passed").filter(([, each]) =>
    comparison.after.all(each).includes(after)
  );
  const passesOnBoth = now.length > 0 &&
    now.every(([newKey, each]) => new_tests?.outcomeOf(newKey, each) === "passed");
  return passesOnBoth ? weakeningIn(before, after, change) : undefined;
}

/** The same by exit codes. It is not known which test broke, so every edited one must be weaker. */
export function isWeakenedByExitCodes({ new_tests, change }: Comparison): boolean {
  const edited = editedTests(change);
  return new_tests?.isGreen === true && edited.length > 0 &&
    edited.every(({ before, after }) => before && after && weakeningIn(before, after, change));
}
