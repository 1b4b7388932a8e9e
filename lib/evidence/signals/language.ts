import { closing, type Masked, type Syntax } from "./mask.ts";

/** Where a test is in its file. */
export interface TestSpan {
  name: string;
  /** Before its decorators or attributes. */
  start: number;
  /** After its name, so that renaming it leaves the body as it was. */
  body: number;
  end: number;
}

/** Something written to skip a test or to silence a check. */
export interface Marker {
  at: number;
  /** The marker and its condition or rules, but not its reason. */
  label: string;
  /** The end of the group of tests that it skips. */
  covers?: number;
  /** Usual in new tests, and a signal only on one that ran without it. */
  usual?: boolean;
}

/** How one language writes tests, skips, assertions and pragmas. Patterns run on masked code. */
export interface Language {
  syntax: Syntax;
  extensions: readonly string[];
  /** Whether a runner would collect tests from this file. */
  holdsTests(path: string, text: string): boolean;
  /** Names that make a runner collect a file, wherever it is. */
  testName?: RegExp;
  /** In order, and never overlapping. */
  tests(source: Masked): TestSpan[];
  skips(source: Masked): Marker[];
  assertion: RegExp;
  /** Where test code starts in a file that also holds the code under test. */
  testCodeStart?(path: string, code: string): number;
  /** Matches any file that may hold a pragma; the rest need no masking. */
  pragmaHint: RegExp;
  /** Matches a comment that is a pragma, with the label in group 1. */
  commentPragma?: RegExp;
  codePragma?: RegExp;
}

/** Folders of tests and their helpers. */
export const TEST_FOLDER = /(^|\/)(__tests__|tests?|specs?|e2e|testing|testutils?)\//i;

/** A marker for each match of `pattern` in masked code. */
export function markers(code: string, pattern: RegExp, usual = false): Marker[] {
  return [...code.matchAll(pattern)].map((found) => ({ at: found.index, label: found[0], usual }));
}

/** The first argument of the call whose `(` is at `open`, as written and in its brackets. */
export function condition({ text, code }: Masked, open: number): string {
  if (code[open] !== "(") return "";
  const limit = Math.min(open + 500, code.length);
  let end = open + 1;
  while (end < limit && !",)".includes(code[end]!)) {
    end = "([{".includes(code[end]!) ? closing(code, end, limit) : end + 1;
  }
  return `(${text.slice(open + 1, end).trim().replaceAll("'", '"')})`;
}

/** Spans for `heads`, each ending where `endOf` says and at the latest where the next one starts. */
export function spans(
  heads: readonly Omit<TestSpan, "end">[],
  length: number,
  endOf: (head: Omit<TestSpan, "end">, limit: number, index: number) => number,
): TestSpan[] {
  return heads.map((head, index) => {
    const limit = heads[index + 1]?.start ?? length;
    const { name, start, body } = head;
    return { name, start, body, end: Math.min(endOf(head, limit, index), limit) };
  });
}
