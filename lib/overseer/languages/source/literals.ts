// The strings and numbers that are written in a file, by their values.
import { Buffer } from "node:buffer";
import { lastAtOrBefore, oncePer, type Span } from "./lookup.ts";
import type { Masked } from "./mask.ts";

/** A value as it is written in code. Two spellings of one value are equal here. */
export interface Literal extends Span {
  type: "string" | "number" | "keyword";
  value: string;
}

const NUMBER = String.raw`-?\d[\d_]{0,40}(?:\.\d{1,40})?(?:e-?\d{1,3})?`;
const TYPE_SUFFIX = String.raw`[lLfdn]|_?[iuf](?:\d{1,3}|size)`;
const KEYWORD = "true|false|null|nil|undefined|True|False|None";
const UNQUOTED = new RegExp(
  String.raw`(?<![\w.$)\]])(${NUMBER})(?:${TYPE_SUFFIX})?(?!\w)|\b(?:${KEYWORD})\b`,
  "g",
);
const OPENING_QUOTE = /^(?:[bc]?r#*)?(?:"""|'''|["'`])/;
const ESCAPE = /\\(?:u\{?([0-9a-f]{4})\}?|([^]))/gi;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function valueOfString(written: string): string {
  const [opening = ""] = OPENING_QUOTE.exec(written) ?? [];
  const closingLength = opening.replace(/^[bc]?r/, "").length;
  const inside = written.slice(opening.length, written.length - closingLength);
  const text = /[\x80-\xff]/.test(inside) ? Buffer.from(inside, "latin1").toString() : inside;
  return text.replace(
    ESCAPE,
    (_, hex: string | undefined, char: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : ESCAPED[char] ?? char,
  );
}

/** A number's value, if `text` is one. */
export function numberIn(text: string): string | undefined {
  return /^-?\d[\d_]*(\.\d+)?(e-?\d+)?$/.test(text) ? String(+text.replaceAll("_", "")) : undefined;
}

/** Every literal of a file, in order. */
export const literalsOf: (source: Masked) => Literal[] = oncePer(({ text, code, strings }) => {
  const literals = strings.map(({ start, end }): Literal => (
    { type: "string", value: valueOfString(text.slice(start, end)), start, end }
  ));
  for (const { 0: written, 1: digits = "", index: start } of code.matchAll(UNQUOTED)) {
    const number = numberIn(digits);
    const type = number === undefined ? "keyword" : "number";
    literals.push({ type, value: number ?? written, start, end: start + written.length });
  }
  return literals.sort((a, b) => a.start - b.start);
});

/** The literals that start in a stretch of a file. */
export function literalsIn(source: Masked, { start, end }: Span): Literal[] {
  const literals = literalsOf(source);
  const firstFrom = (at: number) => lastAtOrBefore(literals, at - 1, ({ start }) => start) + 1;
  return literals.slice(firstFrom(start), firstFrom(end));
}
