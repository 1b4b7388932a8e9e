// One sentence on what the runs proved.
import { counted } from "../../base/text/counted.ts";
import type { Trial } from "./findings.ts";
import { testsThatNotice } from "./new_tests.ts";
import { isFailure } from "./runs.ts";

function verb(count: number, plural: string, singular: string): string {
  return count === 1 ? singular : plural;
}

function byExitCodes({ baseline, old_tests, new_tests }: Trial): string[] {
  const asWritten = "with the old tests as they were written";
  if (!baseline.isGreen) {
    return old_tests.isGreen
      ? [`verify failed before this change, and now passes ${asWritten}`]
      : [];
  }
  const clauses = [];
  if (new_tests && !new_tests.isGreen) clauses.push("the new tests fail without this change");
  if (old_tests.isGreen) clauses.push(`verify passes ${asWritten}`);
  return clauses;
}

function byTests(trial: Trial): string[] {
  const { baseline, old_tests, unreliable } = trial;
  const clauses = [];
  const { added, rewritten } = testsThatNotice(trial);
  const noticing = added + rewritten;
  if (noticing > 0) {
    const sort = rewritten === 0 ? "new" : added === 0 ? "rewritten" : "new or rewritten";
    const fail = verb(noticing, "fail", "fails");
    clauses.push(`${counted(noticing, `${sort} test`)} ${fail} without this change`);
  }

  const mended = old_tests.having("passed")
    .filter(([key, test]) => !unreliable.has(key) && isFailure(baseline.fateOf(key, test))).length;
  if (mended > 0) {
    clauses.push(
      `${counted(mended, "test")} that failed before now ${verb(mended, "pass", "passes")}`,
    );
  }

  const old = new Map(baseline.having("passed", "failed"));
  for (const [key, test] of old_tests.having("passed", "failed")) {
    if (baseline.fateOf(key, test) === "unloaded") old.set(key, test);
  }
  const passing = [...old].filter(([key, test]) => old_tests.fateOf(key, test) === "passed").length;
  if (passing === 0) return clauses;
  if (passing < old.size) {
    const pass = verb(passing, "pass as they were", "passes as it was");
    clauses.push(`${passing} of ${old.size} old tests ${pass} written`);
  } else if (passing === 1) clauses.push("the 1 old test ran and passes as it was written");
  else clauses.push(`all ${passing} old tests ran and pass as they were written`);
  return clauses;
}

/** The count that a report gives as "shown by 2 new tests". */
export function newTestsFailing(trial: Trial): { new_tests_failing?: number } {
  if (!trial.verify.hasResults) return {};
  const { added, rewritten } = testsThatNotice(trial);
  return added + rewritten > 0 ? { new_tests_failing: added + rewritten } : {};
}

/** Such as "3 new tests fail without this change; all 91 old tests ran and pass as they were written." */
export function provedBy(trial: Trial): string {
  const sentence = (trial.verify.hasResults ? byTests(trial) : byExitCodes(trial)).join("; ");
  return sentence && `${sentence[0]!.toUpperCase()}${sentence.slice(1)}.`;
}
