// The assertions in test code, and which of them can fail.
import type { Facts, Test } from "../facts.ts";
import { either } from "../language.ts";
import { closingWithin } from "./blocks.ts";
import { oncePer, type Span, spanAt } from "./lookup.ts";
import { deadSpansOf } from "./dead_code.ts";

/** An assertion, with its text free of layout. */
export interface Assertion extends Span {
  text: string;
  canFail: boolean;
}

const LONGEST = 1000;

/** Assertions that hold whatever the code does, with white space removed. */
const ALWAYS_TRUE = either([
  /(?:assert|require)(?:\.?ok|\.?True|_?!)?\(?(?:t,)?(?:true|1)(?:,["'][^"']*["'])?\)?/,
  /(?:assert|require)[\w.]*?(?<!not_?)(?<!not_?(?:deep|strict))eq(?:uals?)?!?\((?:t,)?(?<a>\w+),\k<a>\)/,
  /assert(?<b>\w+)==\k<b>/,
  /expect\((?<c>\w+)\)\.to(?:Be|Equal)\(\k<c>\)/,
  /expect\(true\)\.toBeTruthy\(\)/,
  /assert.*(?:\|\|true\)|orTrue)/,
  /expect\(.*\|\|true\)\.toBe(?:Truthy\(|\(true)\)/,
  /assertlen\([\w.]+\)>=0|assert(?:\.ok)?\([\w.]+\.length>=0\)/,
  /expect\([\w.]+\.length\)\.toBeGreaterThanOrEqual\(0\)/,
  // A matcher that is named but never called.
  /expect\(.*\)\.to(?:Be|Equal|Throw)\w*/,
]);
const VACUOUS = new RegExp(`^(?:${ALWAYS_TRUE.source});?$`, "i");

/** Whether `expect(value)` stands with no matcher after it. */
function lacksMatcher(head: string, code: string, headEnd: number): boolean {
  return /^expect\($/i.test(head) && !/^\s*\./.test(code.slice(headEnd, headEnd + 200));
}

function writtenBetween({ source, language }: Facts, from: number, to: number): Assertion[] {
  const code = source.code.slice(from, to);
  const pattern = language!.assertion;
  const assertions = [];
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(code));) {
    const limit = Math.min(found.index + LONGEST, code.length);
    const last = pattern.lastIndex - 1;
    const headEnd = code[last] === "(" ? closingWithin(code, last, limit) : last;
    const toLineEnd = code.slice(headEnd, limit).indexOf("\n");
    const { length } = code.slice(found.index, toLineEnd < 0 ? limit : headEnd + toLineEnd)
      .trimEnd();
    const start = from + found.index;
    const text = source.text.slice(start, start + length).replace(/\s+|,(?=\s*\))/g, "");
    const isWhole = headEnd < found.index + LONGEST;
    const isBare = isWhole && lacksMatcher(found[0], code, headEnd);
    assertions.push({ start, end: start + length, text, canFail: !isBare && !VACUOUS.test(text) });
  }
  return assertions;
}

/** Every assertion that is written in a test. */
export const writtenAssertions: (test: Test) => Assertion[] = oncePer((test) => {
  const assertions = writtenBetween(test.file, test.body, test.end);
  const dead = deadSpansOf(test);
  for (const assertion of dead.length > 0 ? assertions : []) {
    const span = spanAt(dead, assertion.start);
    // AVA and tape record a failure in `t` and throw nothing.
    const isRecorded = span?.isCaught && /^t\.(?!assert)/.test(assertion.text);
    if (span && !isRecorded) assertion.canFail = false;
  }
  return assertions;
});

/** The assertions in a test that can fail. */
export function assertionsIn(test: Test): Assertion[] {
  return writtenAssertions(test).filter(({ canFail }) => canFail);
}

/** The assertions of a file's test code that are in no test: those of helpers and hooks. */
export function helperAssertions(file: Facts): Assertion[] {
  if (!file.isTestCode) return [];
  const { code } = file.source;
  const first = file.language?.testCodeStart?.(file.path, code) ?? 0;
  const gapStarts = [0, ...file.tests.map(({ end }) => end)];
  return gapStarts.flatMap((gapStart, at) => {
    const start = Math.max(gapStart, first);
    const end = file.tests[at]?.start ?? code.length;
    const hasRoom = end - start > "assert".length;
    return hasRoom ? writtenBetween(file, start, end).filter(({ canFail }) => canFail) : [];
  });
}
