// Tests that are functions with an annotation, as in Rust and Java.
import { braced, type TestHead, type TestSpan } from "./language.ts";
import { closingWithin } from "./source/blocks.ts";

/** How a language writes an annotated test. */
export interface AnnotatedForm {
  /** The annotation that makes a function a test. */
  mark: RegExp;
  /** Any annotation, up to its arguments. It must be sticky. */
  annotation: RegExp;
  /** What follows the annotations, with the function's name in group 1. */
  name: RegExp;
}

function annotationsEnd(code: string, from: number, annotation: RegExp): number {
  let at = from;
  for (annotation.lastIndex = at; annotation.test(code); annotation.lastIndex = at) {
    at = annotation.lastIndex;
    if (code[at] === "(" || code[at] === "[") at = closingWithin(code, at, code.length);
  }
  return at;
}

/** The start of the item that holds `at`, so that the annotations above the mark are inside. */
function itemStart(code: string, at: number, earliest: number): number {
  let start = at;
  for (let depth = 0; start > earliest; start--) {
    const char = code[start - 1]!;
    if (depth === 0 && "{};".includes(char)) break;
    if (char === ")") depth++;
    if (char === "(") depth--;
  }
  while (code.charCodeAt(start) <= 0x20) start++;
  return start;
}

/** The functions that carry the form's mark. */
export function annotatedTests(
  code: string,
  { mark, annotation, name }: AnnotatedForm,
): TestSpan[] {
  const heads: TestHead[] = [];
  let end = 0;
  for (const { index } of code.matchAll(mark)) {
    if (index < end) continue;
    end = annotationsEnd(code, index, annotation);
    const found = name.exec(code.slice(end, end + 400));
    if (!found) continue;
    const start = itemStart(code, index, heads.at(-1)?.body ?? 0);
    end += found[0].length;
    heads.push({ name: found[1]!, start, body: end });
  }
  return braced(code, heads);
}
