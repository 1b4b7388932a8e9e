// What signals need to know about a language, and the pieces that the languages share.
import { closingWithin } from "./source/blocks.ts";
import type { Span } from "./source/lookup.ts";
import type { Masked, Syntax } from "./source/mask.ts";

/** Where a test is in its file. */
export interface TestSpan {
  name: string;
  /** Before its decorators or attributes. */
  start: number;
  /** After its name, so that renaming it leaves the body as it was. */
  body: number;
  end: number;
}

/** A test whose end is not known yet. */
export type TestHead = Omit<TestSpan, "end">;

/** Something written to skip a test, to silence a check, or to tell that tests are running. */
export interface Marker {
  at: number;
  /** The marker and its condition or rules, but not its reason. */
  label: string;
  /** The end of the group of tests that it skips. */
  covers?: number;
  /** It is usual in new tests, and a signal only on one that ran without it. */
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
  /** Paths of files that hold nothing but test code, besides those in a {@link TEST_FOLDER}. */
  testsOnly: RegExp;
  /** In order, and never overlapping. */
  tests(source: Masked): TestSpan[];
  skips(source: Masked): Marker[];
  /** The end of the class or module that a skip outside any test is written on. */
  groupEnd?(source: Masked, at: number): number | undefined;
  assertion: RegExp;
  /** Where test code starts in a file that also holds the code under test. */
  testCodeStart?(path: string, code: string): number;
  /** The parts of such a file that are built for tests alone. */
  testOnlyParts?(source: Masked): Span[];
  /** Matches any file that may hold a pragma. The rest need no masking. */
  pragmaHint: RegExp;
  /** Matches a comment that is a pragma, with the label in group 1. */
  commentPragma?: RegExp;
  codePragma?: RegExp;
}

/** Folders of tests and their helpers. */
export const TEST_FOLDER = /(^|\/)(__tests__|tests?|specs?|e2e|testing|testutils?)\//i;

/** One pattern that matches wherever any of `patterns` does. */
export function either(patterns: readonly (RegExp | string)[], flags = "g"): RegExp {
  const sources = patterns.map((pattern) => typeof pattern === "string" ? pattern : pattern.source);
  return new RegExp(sources.join("|"), flags);
}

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
    end = "([{".includes(code[end]!) ? closingWithin(code, end, limit) : end + 1;
  }
  return `(${text.slice(open + 1, end).trim().replaceAll("'", '"')})`;
}

/** Spans for `heads`, each ending where `endOf` says and at the latest where the next one starts. */
export function spans<Head extends TestHead>(
  heads: readonly Head[],
  length: number,
  endOf: (head: Head, limit: number) => number,
): TestSpan[] {
  return heads.map((head, index) => {
    const limit = heads[index + 1]?.start ?? length;
    const { name, start, body } = head;
    return { name, start, body, end: Math.min(endOf(head, limit), limit) };
  });
}

/** Spans for functions whose bodies are in braces. */
export function braced(code: string, heads: readonly TestHead[]): TestSpan[] {
  return spans(heads, code.length, ({ body }, limit) => {
    const gap = code.slice(body, limit).indexOf("{");
    return gap < 0 ? limit : closingWithin(code, body + gap, limit);
  });
}
