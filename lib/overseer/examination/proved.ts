// One sentence on what the runs proved.
import { counted } from "../../base/text/counted.ts";
import { type Comparison, wholeBaseline } from "./findings.ts";
import { testsThatNotice } from "./new_tests.ts";
import { newlyFailing } from "./old_tests.ts";
import { isFailure, type Outcome } from "./runs.ts";

function verb(count: number, plural: string, singular: string): string {
  return count === 1 ? singular : plural;
}

function byExitCodes(comparison: Comparison): string[] {
  const { new_tests, verify, change } = comparison;
  const asWritten = "with the old tests as they were written";
  const isCodeOnly = change.tests.length + change.settings.length === 0;
  const oldTestsPass = (isCodeOnly ? verify : comparison.old_tests).isGreen;
  if (wholeBaseline(comparison)?.isGreen === false) {
    return oldTestsPass ? [`verify failed before this change, and now passes ${asWritten}`] : [];
  }
  const clauses = [];
  if (new_tests && !new_tests.isGreen) clauses.push("the new tests fail without this change");
  if (oldTestsPass) clauses.push(`verify passes ${asWritten}`);
  return clauses;
}

/** How each old test ended on the old code, if it was run there, and as written on the new code. */
function oldOutcomes(
  comparison: Comparison,
): Map<string, [before: Outcome | undefined, now: Outcome]> {
  const { baseline, old_tests, control, untouched, verify, unreliable } = comparison;
  const outcomes = new Map<string, [Outcome | undefined, Outcome]>();
  // Verify itself ran the tests that the change does not touch.
  for (const [key, test] of new Map([...verify.tests, ...untouched.tests])) {
    const before = untouched.outcomeOf(key, test);
    const isOld = before !== "absent" || !wholeBaseline(comparison);
    if (!isOld || control.tests.has(key)) continue;
    outcomes.set(key, [before === "absent" ? undefined : before, verify.outcomeOf(key, test)]);
  }
  for (const [key, test] of new Map([...old_tests.tests, ...baseline.tests])) {
    const before = baseline.outcomeOf(key, test);
    const asWritten = old_tests === control ? verify : old_tests;
    if (before !== "absent") outcomes.set(key, [before, asWritten.outcomeOf(key, test)]);
  }
  for (const [key, [before, now]] of outcomes) {
    if ((before ?? now) === "skipped") outcomes.delete(key);
    else if (unreliable.has(key)) outcomes.set(key, [undefined, now]);
  }
  return outcomes;
}

function oldTestsClause(passing: number, all: number, updated: number): string {
  const pass = verb(passing, "pass as they were written", "passes as it was written");
  if (passing === all) {
    return all === 1 ? `the 1 old test ran and ${pass}` : `all ${all} old tests ran and ${pass}`;
  }
  if (passing + updated < all) return `${passing} of ${all} old tests ${pass}`;
  return `${
    counted(updated, "old test")
  } had to change with the code, and the other ${passing} ${pass}`;
}

function byTests(comparison: Comparison): string[] {
  const clauses = [];
  const { added, rewritten } = testsThatNotice(comparison);
  const noticing = added + rewritten;
  if (noticing > 0) {
    const sort = rewritten === 0 ? "new" : added === 0 ? "rewritten" : "new or rewritten";
    const fail = verb(noticing, "fail", "fails");
    clauses.push(`${counted(noticing, `${sort} test`)} ${fail} without this change`);
  }

  const outcomes = [...oldOutcomes(comparison).values()];
  const passing = outcomes.filter(([, now]) => now === "passed");
  const fixed = passing.filter(([before]) => before && isFailure(before)).length;
  if (fixed > 0) {
    clauses.push(
      `${counted(fixed, "test")} that failed before now ${verb(fixed, "pass", "passes")}`,
    );
  }
  if (passing.length > 0) {
    clauses.push(oldTestsClause(passing.length, outcomes.length, newlyFailing(comparison).length));
  }
  return clauses;
}

/** The count that a report gives as "shown by 2 new tests". */
export function newTestsFailing(comparison: Comparison): { new_tests_failing?: number } {
  if (!comparison.verify.hasResults) return {};
  const { added } = testsThatNotice(comparison);
  return added > 0 ? { new_tests_failing: added } : {};
}

/** Such as "3 new tests fail without this change; all 91 old tests ran and pass as they were written." */
export function provedBy(comparison: Comparison): string {
  const sentence = (comparison.verify.hasResults ? byTests(comparison) : byExitCodes(comparison))
    .join("; ");
  return sentence && `${sentence[0]!.toUpperCase()}${sentence.slice(1)}.`;
}
