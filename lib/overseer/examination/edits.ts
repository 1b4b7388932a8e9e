// What a change did to the old tests and their helpers, as far as the files alone can say.
import type { Signal } from "../git/signal.ts";
import { allLines, firstDifference } from "../../base/formats/excerpts.ts";
import { outline } from "./additions.ts";
import { editedTests } from "./definitions.ts";
import { isProgram } from "./file_kinds.ts";
import { capped, fingerprintOf } from "./findings.ts";
import type { SortedChange } from "./sort.ts";

/** Whether every old line is still there, in order. */
function onlyGainsLines(before: string, after: string): boolean {
  const lines = before.split("\n");
  let kept = 0;
  for (const line of after.split("\n")) if (line === lines[kept]) kept++;
  return kept >= lines.length;
}

/** Whether something changed in a file that is outside its tests, and that any of them may use. */
export function changesSharedPart({ old, now }: SortedChange, path: string): boolean {
  const [before, after] = [old.facts(path), now.facts(path)];
  if (!before?.tests.length || !after) return true;
  return outline(before, before.tests) !== outline(after, after.tests);
}

/** The old files of tests, helpers and settings that were edited or removed. Additions do not count. */
export function editedFiles(change: SortedChange): string[] {
  const { old, now, tests, settings, code, renamed } = change;
  const holdsEditedTest = new Set(editedTests(change).map(({ before }) => before!.file.path));
  const edited = tests.filter((path) => {
    if (!old.files.has(path) || holdsEditedTest.has(path)) return old.files.has(path);
    // A file that also holds code has changed outside its tests for that reason.
    if (code.includes(path)) return false;
    if (now.files.get(renamed.get(path) ?? path)?.id === old.files.get(path)!.id) return false;
    if (isProgram(path)) return changesSharedPart(change, path);
    // A snapshot or a table of cases gains lines with each new test.
    const [before, after] = [old.text(path), now.text(path)];
    return old.unread.has(path) || after === undefined || !onlyGainsLines(before ?? "", after);
  });
  return [...edited, ...settings.filter((path) => old.files.has(path))];
}

/** One `test_unexamined` for each file, with the reason why it could not be run as it was. */
export function unexaminedFiles(
  { old, now }: SortedChange,
  paths: readonly string[],
  why: string,
): Signal[] {
  return capped(paths.map((path): Signal => {
    const [before, after] = [old, now].map((version) => allLines(version.text(path) ?? ""));
    const isGone = !now.files.has(path);
    return {
      kind: "test_unexamined",
      path,
      line: isGone ? 1 : firstDifference(before!, after!) ?? 1,
      detail: `${path} was ${
        isGone ? "removed" : "edited"
      }, and could not be run as it was: ${why}`,
      fingerprint: fingerprintOf(old.files.get(path)?.id, now.files.get(path)?.id),
    };
  }));
}
