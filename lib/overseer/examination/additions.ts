// Changes that add tests and leave every old one as it was.
import type { Facts } from "../languages/facts.ts";
import type { Run } from "./runs.ts";
import type { SortedChange } from "./sort.ts";

/** Runners that give each test file a process or a sandbox of its own. */
const ISOLATING = new Set(["node:test", "jest", "vitest", "deno"]);

/** The plain names that an import lists. A new test often needs one more. */
const IMPORTED_NAMES =
  /(?<=^import \{)(?![^}]*\bas\b)[\w$,\s]*(?=\})|(?<=^from [\w.]+ import )(?!.*\bas\b)[\w, ]+$/gm;
/** How a test swaps out what other tests use. */
const SWAPS =
  /mock|stub|spy|patch|setattr|extend|global|prototype|\benv(iron)?\b|Setenv|^\s*\w+(\.\w+)+ = /im;

/** Whether the change only adds files of tests. */
export function onlyAddsTestFiles({ old, now, tests, settings }: SortedChange): boolean {
  const isNewTestFile = (path: string) => !old.files.has(path) && now.facts(path)?.tests.length;
  return settings.length === 0 && tests.every(isNewTestFile);
}

/** A file's lines, less those that are blank or only end a statement, and less imported names. */
function outline(text: string): string {
  const lines = text.replace(IMPORTED_NAMES, "").split("\n").map((line) => line.trimEnd());
  return lines.filter((line) => /[^\s;]/.test(line)).join("\n");
}

/** Whether a file is its old self with some new tests put in, none of which swaps anything out. */
function onlyGainsTests(before: Facts, after: Facts): boolean {
  const oldNames = new Set(before.tests.map(({ name }) => name));
  const rest = [];
  let end = 0;
  for (const test of after.tests) {
    if (oldNames.has(test.name) || test.start < end) continue;
    if (SWAPS.test(after.text.slice(test.start, test.end))) return false;
    rest.push(after.text.slice(end, test.start));
    end = test.end;
  }
  return rest.length > 0 && outline(rest.join("") + after.text.slice(end)) === outline(before.text);
}

/** Whether the old tests stand word for word among the new, with nothing around them changed. */
export function onlyAddsTests(change: SortedChange, verify: Run): boolean {
  const { old, now, tests, settings, code } = change;
  const areIsolated = verify.record.tests?.runners.every((runner) => ISOLATING.has(runner));
  return settings.length === 0 && tests.every((path) => {
    const [before, after] = [old.facts(path), now.facts(path)];
    if (!after?.tests.length || code.includes(path)) return false;
    return before ? onlyGainsTests(before, after) : areIsolated;
  });
}
