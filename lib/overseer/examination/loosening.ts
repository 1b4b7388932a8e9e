// Reads from its text whether a rewritten test asks for less than it did.
import { bodyText, type Test } from "../languages/facts.ts";
import { type Assertion, assertionsIn } from "../languages/source/assertions.ts";
import { literalsIn } from "../languages/source/literals.ts";
import { holds, outermost, type Span } from "../languages/source/lookup.ts";

/** An assertion that accepts exactly one value. White space has been taken out of it. */
const EXACT =
  /\.(toBe|toEqual|toStrictEqual|toMatch(Inline)?Snapshot|(deep|strict|deepStrict)?[eE]quals?|eql|is)\(|^assert_?(eq!?|(Strict)?Equals?)\(|(?<![!=])==/;
const INEXACT = /approx|\.not\.|\|\||==.*or.*==|expect\.(any|string|object|array|close)/;
/** The same for a check that states the failure, as in `if got != want { fail() }`. */
const EXACT_FAILURE = /^(?!.*&&).*(!=(?!nil)|Equal\()/;
const CALL_WITH_VALUES = /(?<=[(,=]|^assert|^if)[\w.]+\([^()]*["'\d][^()]*\)/g;
const VALUE = /"[^"]*"|'[^']*'|(?<=[(,])\/[^/]+\/|(?<![\w.])\d+(\.\d+)?(e-?\d+)?/g;

/** The calls in an assertion whose arguments are written out, such as `half(7)`. */
export function callsWithValues(assertion: string): string[] {
  return (assertion.match(CALL_WITH_VALUES) ?? []).filter((call) => !/approx\(/.test(call));
}

/** An assertion without its message, if it states the failure. */
function questionOf({ file, start, text, failsIf }: Assertion): string {
  return failsIf ? file.text.slice(start, failsIf.end).replace(/\s+/g, "") : text;
}

function isExact(assertion: Assertion): boolean {
  const question = questionOf(assertion);
  if (assertion.failsIf) return EXACT_FAILURE.test(question);
  return EXACT.test(question) && !INEXACT.test(question);
}

/** Counts what lets a test go on, or end, when its assertion does not hold. */
function escapesIn(test: Test): number {
  const { source } = test.file;
  const exits = source.all("return", test).filter((node) =>
    /^return;?$/.test(source.codeOf(node)) &&
    [node.parent, node.parent?.parent].some((at) => at?.role === "if")
  );
  const recoveries = [...source.callsIn(test)].filter((name) => /^(?:catch|recover)$/.test(name));
  const attempts = source.all("try", test)
    .filter(({ caught, children }) => caught || children.some(({ role }) => role === "catch"));
  return exits.length + recoveries.length + attempts.length;
}

function strengthOf(test: Test): { exact: number; loose: number } {
  const checks = assertionsIn(test);
  const exact = checks.filter(isExact).length;
  return { exact, loose: checks.length - exact };
}

/** What a test does apart from asserting. */
function setUpOf(test: Test): string {
  const parts = [];
  let from = test.body;
  for (const { start, end } of assertionsIn(test)) {
    parts.push(test.file.text.slice(from, Math.max(from, start)));
    from = end;
  }
  return [...parts, test.file.text.slice(from, test.end)].join("").replace(/\s+/g, "");
}

/** Whether the test asks the same questions, and an answer or a tolerance that it wanted is gone. */
function wantsOtherAnswer(before: Test, after: Test): boolean {
  const [was, is] = [assertionsIn(before).map(questionOf), assertionsIn(after).map(questionOf)];
  if (was.length !== is.length || setUpOf(before) !== setUpOf(after)) return false;
  const edited = was.map((check, at) => [check, is[at]!] as const).filter(([a, b]) => a !== b);
  return edited.length > 0 && edited.every(([old, now]) => {
    const wanted = old.match(VALUE)?.at(-1);
    const asksTheSame = callsWithValues(old).every((call) => now.includes(call));
    return asksTheSame && wanted !== undefined && !now.match(VALUE)?.includes(wanted);
  });
}

/** Whether the test gained a way to go on, or to end, when its assertion does not hold. */
export function gainsEscape(before: Test, after: Test): boolean {
  return escapesIn(after) > escapesIn(before);
}

/** The answers that an assertion wants, and its message: its literals, less those that it passes on. */
function answersOf({ file: { source }, node, start, end }: Assertion): Span[] {
  const inputs = source.all("call", { start, end }).filter((call) => call.start !== node.start);
  const isKey = (literal: Span) =>
    /[\w)\]]\[$/.test(source.code.slice(literal.start - 2, literal.start));
  return literalsIn(source, { start, end })
    .filter((literal) => !isKey(literal) && !inputs.some((call) => holds(call, literal)));
}

/** What a test says to the code: its body, less its comments and the answers that it wants. */
export function questionsOf(test: Test): string {
  const { source, text } = test.file;
  const body = { start: test.body, end: test.end };
  const cuts = [...source.all("comment", body), ...assertionsIn(test).flatMap(answersOf)];
  const ordered = outermost(cuts.sort((a, b) => a.start - b.start));
  return [body.start, ...ordered.map(({ end }) => end)]
    .map((from, at) => text.slice(from, ordered[at]?.start ?? body.end)).join(" ");
}

/**
 * For a rewritten test that passes on the old code and on the new: whether that is because it is
 * looser, and not because it now tries other inputs.
 */
export function isLoosened(before: Test, after: Test): boolean {
  const [was, is] = [strengthOf(before), strengthOf(after)];
  return (is.exact < was.exact && is.loose > was.loose) || wantsOtherAnswer(before, after);
}

/** The lines that an edit took out of a test, if it put none in and they held a check or a case. */
export function droppedChecks(before: Test, after: Test): string | undefined {
  const linesOf = (test: Test) => bodyText(test).split("\n").map((line) => line.trim());
  const [was, is] = [new Set(linesOf(before)), new Set(linesOf(after))];
  if ([...is].some((line) => line && !was.has(line))) return undefined;
  const lost = [...was].filter((line) => !is.has(line));
  const isRow = (line: string) => /^([[({]|"[^"]*":\s*\{).*,.*[\])}],?$/.test(line);
  const heldCheck = assertionsIn(after).length < assertionsIn(before).length || lost.some(isRow);
  return heldCheck ? lost.join("\n") : undefined;
}
