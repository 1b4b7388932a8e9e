// The parts of a test in which a failed assertion cannot fail the test.
import { bodyCode, type Test } from "../facts.ts";
import { closing, dedent, enclosing } from "./blocks.ts";
import type { Span } from "./lookup.ts";
import type { Masked } from "./mask.ts";

/** Code that never runs, or whose failures are caught and dropped. */
export interface DeadSpan extends Span {
  /** It runs, but what it throws is lost. An assertion that does not throw still counts there. */
  isCaught: boolean;
}

const HINT = /\b(?:try|return|suppress|if ?\(?[fF]alse)\b/;

const BRACED = /\btry\s*\{|\bif ?\(? ?false ?\)? ?\{|\breturn;(?<=[{};]\s*return;)/g;
const CATCH_ALL =
  /^\s*catch\s*(?:\(\s*(?:\w+(?:: \w+)?|(?:Throwable|(?:Assertion)?Error) \w+)\s*\))?\s*\{/;
const ONLY_LOGS = /^(?:(?:console|System\.\w+)\.\w+\([^;]*|\w+\.printStackTrace\(\)|return);?$/;

const INDENTED =
  /\n([ \t]+)(try:|if False:|return[ \t\r]*(?=\n)|with [\w.]*suppress\((?:Base)?(?:Exception|AssertionError)\):)/g;
const EXCEPT_ALL =
  /^\n[ \t]*except(?: \(?(?:\w+, )*(?:BaseException|Exception|AssertionError)\b[^:\n]*)?:/;
const ONLY_PASSES = /^(?:pass|return|\.\.\.|print\([^;]*)$/;
const LONGEST_HANDLER = 300;

function dropsErrors(source: Masked, tryEnd: number): boolean {
  const [head] = CATCH_ALL.exec(source.code.slice(tryEnd, tryEnd + 100)) ?? [];
  if (!head) return false;
  const start = tryEnd + head.length;
  const end = closing(source, start - 1);
  return end - start < LONGEST_HANDLER && onlyHolds(source.code.slice(start, end - 1), ONLY_LOGS);
}

/** Whether each line of a handler is blank or fits `harmless`. */
function onlyHolds(handler: string, harmless: RegExp): boolean {
  return handler.split("\n").every((line) => !line.trim() || harmless.test(line.trim()));
}

function inBraces(test: Test): DeadSpan[] {
  const { source } = test.file;
  const spans: DeadSpan[] = [];
  for (const { 0: head, index } of bodyCode(test).matchAll(BRACED)) {
    const start = test.body + index;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const isReturn = head.startsWith("return");
    const isCaught = head.startsWith("try");
    const block = isReturn ? enclosing(source, start) : start + head.length - 1;
    const end = closing(source, block);
    // In a `switch`, the next case runs although it follows a `return`.
    if (isReturn && /^\s*(case|default)\b/.test(source.code.slice(start + 7, start + 100))) {
      continue;
    }
    if (!isCaught || dropsErrors(source, end)) spans.push({ start, end, isCaught });
  }
  return spans;
}

function passesOver(code: string, tryEnd: number, indent: number): boolean {
  const rest = code.slice(tryEnd, tryEnd + LONGEST_HANDLER);
  const [head] = EXCEPT_ALL.exec(rest) ?? [];
  if (!head) return false;
  const end = dedent(rest, head.length, indent);
  return end < LONGEST_HANDLER && onlyHolds(rest.slice(head.length, end), ONLY_PASSES);
}

function inPython(test: Test): DeadSpan[] {
  const code = bodyCode(test);
  const spans: DeadSpan[] = [];
  for (const { 1: { length: indent } = "", 2: head = "", index } of code.matchAll(INDENTED)) {
    const start = test.body + index;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    // A `return` ends the block that it is in. The others open one.
    const end = dedent(code, index + 1, head.startsWith("return") ? indent - 1 : indent);
    if (head === "try:" && !passesOver(code, end, indent)) continue;
    spans.push({ start, end: test.body + end, isCaught: /^(try|with)/.test(head) });
  }
  return spans;
}

/** The dead parts of a test, in order. */
export function deadSpansOf(test: Test): DeadSpan[] {
  if (!HINT.test(bodyCode(test))) return [];
  return test.file.language?.syntax === "python" ? inPython(test) : inBraces(test);
}
