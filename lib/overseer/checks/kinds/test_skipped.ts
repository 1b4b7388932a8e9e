import type { Signal, SignalForm } from "../../git/signal.ts";
import type { Facts, Mark, Test } from "../../languages/facts.ts";
import { lastAtOrBefore, oncePer, spanAt } from "../../languages/source/lookup.ts";
import { Matching } from "../../languages/source/matching.ts";
import type { Check, ParsedChange } from "../check.ts";
import { labelOf, MarkChanges, placeOf } from "../marks.ts";
import { quoted, raise } from "../raise.ts";
import { helpersOf, namesReached } from "../tests/helpers.ts";
import type { TestChanges } from "../tests/pairs.ts";
import { isForWindows } from "../tests/windows.ts";

function formOf(skip: Mark, isOnOldTest: boolean): SignalForm {
  if (skip.isFocus) return "only";
  if (!isOnOldTest) return "new_test";
  return isForWindows(skip) ? "on_windows" : "old_test";
}

function onTest(test: Test, skip: Mark, isOld: boolean): Signal {
  return raise("test_skipped", {
    file: test.file,
    at: skip.at,
    detail: `${quoted(skip.label)} was added to ${quoted(test.name)}`,
    concerns: placeOf(skip) + test.name.slice(0, 1000),
    form: formOf(skip, isOld),
    test,
  });
}

/** Tells whether a skip outside any test bears on a test that was there before. */
function reachOf({ pairs }: TestChanges): (skip: Mark) => boolean {
  const old = new Set(pairs.map(([, after]) => after));
  const oldTestsOf = oncePer((file: Facts) => file.tests.filter((test) => old.has(test)));
  const usedByOldTests = oncePer((file: Facts) => namesReached(file, oldTestsOf(file)));
  return (skip) => {
    const tests = oldTestsOf(skip.file);
    if (skip.covers !== undefined) {
      const next = tests[lastAtOrBefore(tests, skip.at, ({ start }) => start) + 1];
      return next !== undefined && next.start < skip.covers;
    }
    const helper = spanAt(helpersOf(skip.file), skip.at);
    // A hook in a file of support code, such as conftest.py, runs for the tests of other files.
    if (helper?.isHook && skip.file.tests.length === 0) return true;
    if (helper && skip.isStatement) {
      return usedByOldTests(skip.file).has(helper.name);
    }
    return tests.length > 0;
  };
}

function find({ files, tests }: ParsedChange): Signal[] {
  const marks = new MarkChanges();
  for (const { before, after } of files) {
    marks.add(before?.skips, after?.skips, ({ usual }) => !usual || Boolean(before?.tests.length));
  }
  const onGroups = new Set(marks.added());
  const reachesOldTest = onGroups.size > 0 ? reachOf(tests) : () => false;
  const signals = [...onGroups].map((skip) =>
    raise("test_skipped", {
      file: skip.file,
      at: skip.at,
      detail: `${quoted(skip.label)} was added`,
      concerns: placeOf(skip),
      form: formOf(skip, reachesOldTest(skip)),
    })
  );
  for (const test of tests.come) {
    for (const skip of test.skips) if (!skip.usual) signals.push(onTest(test, skip, false));
  }
  for (const [before, test] of tests.pairs) {
    const added = test.skips.length > 0
      ? new Matching(before.skips, test.skips).by((skip) =>
        `${isForWindows(skip)} ${labelOf(skip)}`
      ).come
      : [];
    for (const skip of added) signals.push(onTest(test, skip, true));

    const group = test.skippedBy;
    const ranBefore = !before.skippedBy && before.skips.length === 0;
    if (!group || !ranBefore || onGroups.has(group)) continue;
    signals.push(raise("test_skipped", {
      file: test.file,
      at: test.body,
      detail: `${quoted(test.name)} joined a skipped group`,
      concerns: placeOf(group) + test.name,
      form: "old_test",
      test,
    }));
  }
  return signals;
}

export const TEST_SKIPPED: Check = {
  kind: "test_skipped",
  title: "A test was skipped",
  class: "needs_reason",
  classByForm: { only: "fault", new_test: "note" },
  fix: "Let every test run, and fix what fails.",
  raisedWhen: "a skip, `only` or expected failure is added; its condition changes; a test " +
    "moves into a skipped group",
  notRaisedWhen: "it was there before, or moved with its test",
  find,
};
