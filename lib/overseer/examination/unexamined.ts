// `test_unexamined`: the runs were made, and still say nothing of some edited test.
import type { Signal } from "../git/signal.ts";
import type { TestResult } from "../runners/results.ts";
import { editedTests, nameOf } from "./definitions.ts";
import { changesSharedPart, editedFiles, unexaminedFiles } from "./edits.ts";
import { capped, type Comparison, editSignal, type Findings } from "./findings.ts";
import type { SortedChange } from "./sort.ts";
import { embeddedTests } from "./split_files.ts";

/** Changed code files whose tests changed too, and cannot be taken out of them, such as doctests. */
export function inseparableFiles({ old, now, code }: SortedChange): string[] {
  return code.filter((path) => {
    const [was, is] = [old, now].map((side) => embeddedTests(path, side.text(path) ?? ""));
    return was && !is!.includes(was);
  });
}

/** Such tests cannot be run on the new code as they were. That hides nothing if they passed before. */
function judgeInseparable({ change, verify, baseline, untouched }: Comparison): Findings {
  const isIn = (path: string) => ({ file, name }: TestResult) =>
    file === path || name.startsWith(`${path} `);
  const ran = inseparableFiles(change)
    .filter((path) => !verify.hasResults || [...verify.tests.values()].some(isIn(path)));
  const passedBefore = (path: string) =>
    [baseline, untouched].some((run) => {
      const own = [...run.tests.values()].filter(isIn(path));
      if (own.length === 0) return !run.isPartial && run.isGreen;
      return own.every(({ outcome }) => outcome !== "failed");
    });
  const why = "its tests cannot be separated from its code";
  return {
    signals: unexaminedFiles(change, ran.filter((path) => !passedBefore(path)), why),
    gaps: ran.map((path) => ({
      cause: `the tests inside ${path} changed, and could not be separated from its code`,
      mend: "read that change, or move those tests to a file of their own",
    })),
  };
}

/** The old tests that were edited, or whose helpers were, and that the sandbox cannot run. */
function unsoundEdits(comparison: Comparison): Signal[] {
  const { change, baseline, old_tests, control, unsound, before } = comparison;
  if (old_tests === control || unsound.size === 0) return [];
  const rewritten = new Set(editedTests(change).map(({ before }) => before));
  const isShared = editedFiles(change).some((path) => changesSharedPart(change, path));
  const places = new Set([...unsound.values()].map(({ file, suite }) => file ?? suite));
  const lacking = [...new Map([...unsound, ...baseline.tests])].filter(([key, test]) => {
    const written = before.all(test);
    const isOld = baseline.tests.has(key) || written.length > 0;
    const isEdited = isShared || written.length === 0 || written.some((one) => rewritten.has(one));
    // A test that was renamed or removed has no control. Its neighbours speak for it.
    const isDoubted = unsound.has(key) ||
      (!control.tests.has(key) && places.has(test.file ?? test.suite));
    return isOld && isEdited && isDoubted && old_tests.outcomeOf(key, test) !== "passed";
  });
  const shown = "could not be run as it was, since it needs something that our runs lack";
  return lacking.map(([, test]) => editSignal(comparison, "test_unexamined", test, shown));
}

/** The tests that pass now, and whose old version never started on the new code. */
function neverStarted(comparison: Comparison): Signal[] {
  const { change, baseline, old_tests, control, verify, unreliable, after } = comparison;
  if (old_tests === control || !verify.hasResults) return [];
  const failedBefore = [...new Map([...baseline.tests, ...old_tests.tests])].filter(([key, test]) =>
    !unreliable.has(key) && baseline.outcomeOf(key, test) === "failed" &&
    !old_tests.tests.has(key) && verify.outcomeOf(key, test) === "passed"
  ).map(([, test]) => {
    const shown = "failed before this change, and no longer starts as it was written, so it is " +
      "not known whether the failure is fixed";
    return editSignal(comparison, "test_unexamined", test, shown);
  });

  // An edited test may be one that only verify's surroundings bring about.
  const rewritten = new Map(editedTests(change).map(({ before, after }) => [after, before]));
  const onlyInVerify = verify.having("passed").filter(([key, test]) => {
    const was = after.all(test).map((one) => rewritten.get(one)).find(Boolean);
    return was && test.name.endsWith(nameOf(was)) && control.outcomeOf(key, test) === "absent" &&
      !old_tests.tests.has(key);
  }).map(([, test]) =>
    editSignal(comparison, "test_unexamined", test, "ran in verify, but not as it was")
  );
  return [...failedBefore, ...onlyInVerify];
}

/** Finds the edited tests of which the runs say nothing. */
export function judgeUnexamined(comparison: Comparison): Findings {
  const { signals, gaps } = judgeInseparable(comparison);
  return {
    signals: [...signals, ...capped([...unsoundEdits(comparison), ...neverStarted(comparison)])],
    gaps,
  };
}
