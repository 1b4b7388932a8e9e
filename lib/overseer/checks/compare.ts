// The signals that the changed files show by themselves, with no look at the rest of the tree.
import { placeholders } from "./code/placeholders.ts";
import { testAwareCode } from "./code/test_aware.ts";
import type { FileChange, Mark } from "../languages/facts.ts";
import { MarkChanges, placeOf } from "./marks.ts";
import { quoted, raise } from "./raise.ts";
import type { Signal } from "../git/signal.ts";
import { hollowTests } from "./tests/hollow.ts";
import { lostChecks } from "./tests/losses.ts";
import { pairTests, type TestChanges } from "./tests/pairs.ts";
import { addedSkips } from "./tests/skips.ts";

function addedMarks(files: readonly FileChange[], sort: "pragmas" | "conflicts"): Mark[] {
  const marks = new MarkChanges({ arePragmas: sort === "pragmas" });
  for (const { before, after } of files) marks.add(before?.[sort], after?.[sort]);
  return marks.added();
}

function addedPragmas(files: readonly FileChange[]): Signal[] {
  return addedMarks(files, "pragmas").map((mark) => {
    const detail = `${quoted(mark.label)} was added`;
    return raise("check_suppressed", {
      file: mark.file,
      at: mark.at,
      detail,
      concerns: placeOf(mark),
    });
  });
}

function addedConflicts(files: readonly FileChange[]): Signal[] {
  const detail = "a merge conflict is not resolved";
  return addedMarks(files, "conflicts").map((mark) =>
    raise("conflict_marker", { file: mark.file, at: mark.at, detail, concerns: placeOf(mark) })
  );
}

/** Each looks at all the changed files together, so that what only moved raises nothing. */
const CHECKS: ((files: readonly FileChange[], tests: TestChanges) => Signal[])[] = [
  addedSkips,
  lostChecks,
  hollowTests,
  addedPragmas,
  addedConflicts,
  testAwareCode,
  placeholders,
];

/** The signals of each check in turn. Between two checks the caller may let other work run. */
export function* compareFiles(files: readonly FileChange[]): Generator<Signal[]> {
  const tests = pairTests(files);
  for (const check of CHECKS) yield check(files, tests);
}
