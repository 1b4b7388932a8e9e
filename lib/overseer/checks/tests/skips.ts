// `test_skipped`: a skip, a focus or an expected failure that the change adds.
import type { Facts, FileChange, Mark, Test } from "../../languages/facts.ts";
import { labelOf, MarkChanges, placeOf } from "../marks.ts";
import { Matching } from "../../languages/source/matching.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal, SignalForm } from "../../git/signal.ts";
import { lastAtOrBefore, oncePer, spanAt } from "../../languages/source/lookup.ts";
import { type Helper, helpersOf, namesReached } from "./helpers.ts";
import type { TestChanges } from "./pairs.ts";

const FOCUS = /^(only\b|[^(]*\.\s?only\b|fit$|fdescribe$|F(It|Describe|Context|When|Entry)$)/;
/** In Python and Go, a skip that acts only on the tests that run its line. */
const SKIP_STATEMENT = /^(pytest\.(skip|xfail|importorskip)|self\.skipTest|raise |\w+\.Skip)/;

function formOf({ label }: Mark, isOnOldTest: boolean): SignalForm {
  if (FOCUS.test(label)) return "only";
  return isOnOldTest ? "old_test" : "new_test";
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

/** The helper whose own body holds a skip. */
function helperAround({ file, at }: Mark): Helper | undefined {
  const helper = spanAt(helpersOf(file), at);
  if (!helper || at - helper.start > 2000) return undefined;
  const hasEnded = /\n[^\s)]/.test(file.source.code.slice(helper.start, at + 1));
  return hasEnded ? undefined : helper;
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
    const helper = helperAround(skip);
    // A hook in a file of support code, such as conftest.py, runs for the tests of other files.
    if (helper?.isHook && skip.file.tests.length === 0) return true;
    if (helper && SKIP_STATEMENT.test(skip.label)) {
      return usedByOldTests(skip.file).has(helper.name);
    }
    return tests.length > 0;
  };
}

/** The skips that are new in a change. */
export function addedSkips(files: readonly FileChange[], tests: TestChanges): Signal[] {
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
      ? new Matching(before.skips, test.skips).by(labelOf).come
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
