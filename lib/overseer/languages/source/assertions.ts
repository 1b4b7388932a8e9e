// The assertions in test code, and which of them can fail.
import { type Facts, isProductAt, type Test } from "../facts.ts";
import { deadnessOf } from "./dead_code.ts";
import { holds, oncePer, type Span, spanAt, startingIn, textBefore } from "./lookup.ts";
import { either } from "./patterns.ts";
import { chainOf, type Node } from "./source.ts";

/** An assertion, with its text free of layout. */
export interface Assertion extends Span {
  file: Facts;
  node: Node;
  text: string;
  /** For `if got != want { fail() }`, the condition under which it fails. */
  failsIf?: Span;
  canFail: boolean;
}

const LONGEST = 1000;

/** Assertions that hold whatever the code does, with white space removed. */
const ALWAYS_TRUE = either([
  /(?:assert|require)(?:\.?ok|\.?True|_?!)?\(?(?:t,)?(?:true|1)(?:,["'][^"']*["'])?\)?/,
  /(?:assert|require)[\w.]*?(?<!not_?)(?<!not_?(?:deep|strict))eq(?:uals?)?!?\((?:t,)?(?<a>\w+),\k<a>\)/,
  /assert(?<b>\w+)==\k<b>/,
  /expect\((?<c>\w+)\)\.to(?:Be|Eq(?:ual)?)\(?\k<c>\)?/,
  /expect\(true\)\.toBeTruthy\(\)/,
  /assert.*(?:\|\|true\)|orTrue)/,
  /expect\(.*\|\|true\)\.toBe(?:Truthy\(|\(true)\)/,
  /assertlen\([\w.]+\)>=0|assert(?:\.ok)?\([\w.]+\.length>=0\)/,
  /expect\([\w.]+\.length\)\.toBeGreaterThanOrEqual\(0\)/,
]);
/** A matcher that is named but never called. Case matters: `to be true` is a call. */
const UNCALLED = /^expect\(.*\)\.to(?:Be|Equal|Throw)\w*;?$/;
const VACUOUS = new RegExp(`^(?:${ALWAYS_TRUE.source});?$`, "i");
/** What may follow the last call of an assertion, as in `expect(x).to.be.true;`. */
const TAIL = /^(?:\s*\.\s*\w+)*;?/;

function assertionAt(file: Facts, node: Node, start: number, failsIf?: Span): Assertion {
  const { code, text: written } = file.source;
  const last = chainOf(node).end;
  const tail = TAIL.exec(code.slice(last, last + 200))![0];
  const end = last + tail.length;
  const text = written.slice(start, Math.min(end, start + LONGEST)).replace(/\s+|,(?=\s*\))/g, "");
  const lacksMatcher = /^expect\(/i.test(text) && last === node.end && !tail.includes(".");
  const canFail = !lacksMatcher && !UNCALLED.test(text) && !VACUOUS.test(text);
  return { file, node, start, end, text, failsIf, canFail };
}

function assertionOf(file: Facts, call: Node): Assertion[] {
  const { source, language } = file;
  const callee = source.calleeOf(call);
  const isFailure = language!.failure?.test(callee);
  const guard = call.parent?.role === "block" ? call.parent.parent : call.parent;
  if (isFailure && guard?.role === "if" && holds(guard.body, call)) {
    return [assertionAt(file, call, guard.start, guard.condition)];
  }
  const [name] = (isFailure ? language!.failure! : language!.assertion).exec(callee) ?? [];
  if (name === undefined) return [];
  // It starts at its own name, so that `self.assertTrue(…)` reads as `assertTrue(…)`.
  const head = textBefore(source.code, call.arguments!.start, 200);
  const own = head.lastIndexOf(/^\.?[\w$]*/.exec(name)![0]);
  const start = name === callee || own < 0 ? call.start : call.arguments!.start - head.length + own;
  return [assertionAt(file, call, start)];
}

const assertionsOf = oncePer((file: Facts) =>
  [
    ...file.source.all("assert").map((node) => assertionAt(file, node, node.start)),
    ...file.source.all("call").flatMap((call) => assertionOf(file, call)),
  ].sort((a, b) => a.start - b.start)
);

/** Every assertion that is written in a test. */
export const writtenAssertions: (test: Test) => Assertion[] = oncePer((test) =>
  startingIn(assertionsOf(test.file), { start: test.body, end: test.end }).map((assertion) => {
    const deadness = deadnessOf(assertion.node, test);
    // AVA and tape record a failure in `t` and throw nothing.
    const isRecorded = deadness === "caught" && /^t\.(?!assert)/.test(assertion.text);
    return deadness && !isRecorded ? { ...assertion, canFail: false } : assertion;
  })
);

/** The assertions in a test that can fail. */
export function assertionsIn(test: Test): Assertion[] {
  return writtenAssertions(test).filter(({ canFail }) => canFail);
}

/** The assertions of a file's test code that are in no test: those of helpers and hooks. */
export function helperAssertions(file: Facts): Assertion[] {
  if (!file.isTestCode) return [];
  return assertionsOf(file).filter(({ start, canFail }) =>
    canFail && !spanAt(file.tests, start) && !isProductAt(file, start)
  );
}
