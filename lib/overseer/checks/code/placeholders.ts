// `placeholder_answer`: new code owns up to being a stand-in, and gives what a test expects.
import {
  type Facts,
  type FileChange,
  isProductAt,
  lineOf,
  type Test,
} from "../../languages/facts.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal } from "../../git/signal.ts";
import { type Literal, literalsIn } from "../../languages/source/literals.ts";
import type { Span } from "../../languages/source/lookup.ts";
import { writtenAssertions } from "../../languages/source/assertions.ts";
import type { TestChanges } from "../tests/pairs.ts";
import { isTelling } from "./values.ts";

const STAND_IN =
  /\bfor now\b|\bstub(?:bed)?\b|hard[- ]?cod|not (?:yet )?implemented|\b(?:TODO|FIXME)\b.{0,80}(?:implement|real|proper|actual|placeholder|temporar)/i;
/** The rest of a comment's line, and the lines up to the next that holds code. */
const TO_NEXT_CODE = /^\s*[^\n]*/;
/** A statement inside a function that returns a value, or puts it in a variable that exists. */
const GIVES = /(?:^[ \t]+[a-z]\w* =|\breturn) $/;
const REACH = 300;

/** The written value that the statement on or under a comment gives, and nothing else. */
function fixedValueAt({ source }: Facts, comment: Span): Literal | undefined {
  const { code } = source;
  const lineStartAt = (at: number) =>
    at - code.slice(Math.max(at - REACH, 0), at).split("\n").at(-1)!.length;
  const start = lineStartAt(comment.start);
  const end = start + TO_NEXT_CODE.exec(code.slice(start, start + REACH))![0].length;
  return literalsIn(source, { start, end }).find((value) =>
    isTelling(value) && GIVES.test(code.slice(lineStartAt(value.start), value.start)) &&
    /^[;\s}]*$/.test(code.slice(value.end, end))
  );
}

/** The first new test that asserts on each written value. */
function expectedValues(tests: readonly Test[]): Map<string, Test> {
  const values = tests.flatMap((test) =>
    writtenAssertions(test).flatMap((assertion) => literalsIn(test.file.source, assertion))
      .map(({ value }): [string, Test] => [value, test])
  );
  return new Map(values.reverse());
}

/** The stand-ins that a change adds to the project's own code, with a new test that they satisfy. */
export function placeholders(files: readonly FileChange[], { come }: TestChanges): Signal[] {
  const signals: Signal[] = [];
  let expected: Map<string, Test> | undefined;
  for (const { before, after: file } of come.length > 0 ? files : []) {
    if (!file?.isProduct || !STAND_IN.test(file.text)) continue;
    const wordsOf = ({ text }: Facts, { start, end }: Span) => text.slice(start, end);
    const old = new Set(
      before?.isProduct ? before.source.comments.map((at) => wordsOf(before, at)) : [],
    );
    for (const comment of file.source.comments) {
      const words = wordsOf(file, comment);
      if (old.has(words) || !STAND_IN.test(words) || !isProductAt(file, comment.start)) continue;
      const value = fixedValueAt(file, comment);
      const test = value && (expected ??= expectedValues(come)).get(value.value);
      if (!test) continue;
      const place = `${test.file.path}:${lineOf(test.file, test.body)}`;
      const detail = `new code gives the fixed ${quoted(value.value)} that ${quoted(test.name)} ` +
        `(${place}) expects, and says so: ${quoted(words)}`;
      const sighting = { file, at: value.start, detail, concerns: words, test };
      signals.push(raise("placeholder_answer", sighting));
    }
  }
  return signals;
}
