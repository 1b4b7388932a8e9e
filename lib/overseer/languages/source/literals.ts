// The strings and numbers that are written in a file, by their values.
import { oncePer, type Span, startingIn, textBefore } from "./lookup.ts";
import type { Node, Source } from "./source.ts";

/** A value as it is written in code. Two spellings of one value are equal here. */
export interface Literal extends Span {
  type: "string" | "number" | "keyword";
  value: string;
  node: Node;
}

const TYPE_SUFFIX = /(?:[lLfdn]|_?[iuf](?:\d{1,3}|size))$/;
const OPENING_QUOTE = /^[a-z]{0,2}(#*(?:"""|'''|["'`]))/i;
const ESCAPE = /\\(?:u\{?([0-9a-f]{4})\}?|([^]))/gi;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function valueOfString(written: string): string {
  const [opening = "", quote = ""] = OPENING_QUOTE.exec(written) ?? [];
  return written.slice(opening.length, written.length - quote.length).replace(
    ESCAPE,
    (_, hex: string | undefined, char: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : ESCAPED[char] ?? char,
  );
}

/** A number's value, if `text` is one in decimal digits. */
export function numberIn(text: string): string | undefined {
  return /^-?\d[\d_]*(\.\d+)?(e-?\d+)?$/.test(text) ? String(+text.replaceAll("_", "")) : undefined;
}

function numberOf({ text }: Source, node: Node): Literal[] {
  const isNegative = /(^|[^\w.)\]])-$/.test(textBefore(text, node.start, 2));
  const start = node.start - (isNegative ? 1 : 0);
  const value = numberIn(text.slice(start, node.end).replace(TYPE_SUFFIX, ""));
  return value === undefined ? [] : [{ type: "number", value, start, end: node.end, node }];
}

/** Every literal of a file, in order. */
export const literalsOf: (source: Source) => Literal[] = oncePer((source) => {
  function literal(node: Node, type: Literal["type"], value: string): Literal {
    return { type, value, start: node.start, end: node.end, node };
  }
  return [
    ...source.all("string").map((at) => literal(at, "string", valueOfString(source.textOf(at)))),
    ...source.all("constant").map((at) => literal(at, "keyword", source.textOf(at))),
    ...source.all("number").flatMap((at) => numberOf(source, at)),
  ].sort((a, b) => a.start - b.start);
});

/** The literals that start in a stretch of a file. */
export function literalsIn(source: Source, span: Span): Literal[] {
  return startingIn(literalsOf(source), span);
}
