import type { Signal } from "../../git/signal.ts";
import { type Facts, isProductAt, lineOf, type Test } from "../../languages/facts.ts";
import { writtenAssertions } from "../../languages/source/assertions.ts";
import { type Literal, literalsIn } from "../../languages/source/literals.ts";
import { type Span, textBefore } from "../../languages/source/lookup.ts";
import { ancestorsOf } from "../../languages/source/source.ts";
import type { Check, ParsedChange } from "../check.ts";
import { isTelling } from "../code/values.ts";
import { quoted, raise } from "../raise.ts";

const STAND_IN =
  /\bfor now\b|\bstub(?:bed)?\b|hard[- ]?cod|not (?:yet )?implemented|\b(?:TODO|FIXME)\b.{0,80}(?:implement|real|proper|actual|placeholder|temporar)/i;
/** The rest of a comment's line, and the lines up to the next that holds code. */
const TO_NEXT_CODE = /^\s*[^\n]*/;
const REACH = 300;

/** Whether a function returns just this value, or puts it in a variable that exists. */
function isGiven({ source }: Facts, { node, start, end }: Literal): boolean {
  const statement = node.parent;
  if (statement?.role !== "return" && statement?.role !== "assignment") return false;
  return /(?:^return|^[a-z]\w* =) $/.test(source.code.slice(statement.start, start)) &&
    /^;?$/.test(source.code.slice(end, statement.end)) &&
    ancestorsOf(statement).some(({ role }) => role === "function");
}

/** The written value that the statement on or under a comment gives, and nothing else. */
function fixedValueAt(file: Facts, comment: Span): Literal | undefined {
  const { code } = file.source;
  const start = comment.start - textBefore(code, comment.start, REACH).split("\n").at(-1)!.length;
  const end = start + TO_NEXT_CODE.exec(code.slice(start, start + REACH))![0].length;
  return literalsIn(file.source, { start, end })
    .find((value) => isTelling(value) && isGiven(file, value));
}

/** The first new test that asserts on each written value. */
function expectedValues(tests: readonly Test[]): Map<string, Test> {
  const values = tests.flatMap((test) =>
    writtenAssertions(test).flatMap((assertion) => literalsIn(test.file.source, assertion))
      .map(({ value }): [string, Test] => [value, test])
  );
  return new Map(values.reverse());
}

function find({ files, tests: { come } }: ParsedChange): Signal[] {
  const signals: Signal[] = [];
  let expected: Map<string, Test> | undefined;
  for (const { before, after: file } of come.length > 0 ? files : []) {
    if (!file?.isProduct || !STAND_IN.test(file.text)) continue;
    const wordsOf = ({ text }: Facts, { start, end }: Span) => text.slice(start, end);
    const old = new Set(
      before?.isProduct ? before.source.all("comment").map((at) => wordsOf(before, at)) : [],
    );
    for (const comment of file.source.all("comment")) {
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

export const PLACEHOLDER_ANSWER: Check = {
  kind: "placeholder_answer",
  title: "A stand-in gives the answer that a test expects",
  class: "needs_reason",
  fix: "Work the answer out, or say that the task is not done.",
  raisedWhen:
    'new code gives a fixed value that a new test expects, under a comment such as "for now"',
  notRaisedWhen: "it declares a constant, or computes with the value",
  find,
};
