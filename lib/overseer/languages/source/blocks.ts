// Where brackets and indented blocks end, in masked code.
import { lastAtOrBefore, oncePer } from "./lookup.ts";
import type { Masked } from "./mask.ts";

function opens(char: number): boolean {
  return char === 0x28 || char === 0x5b || char === 0x7b;
}

function closes(char: number): boolean {
  return char === 0x29 || char === 0x5d || char === 0x7d;
}

/** Just past the bracket that closes the one at `open`, or `limit`. It scans, so keep that near. */
export function closingWithin(code: string, open: number, limit: number): number {
  let depth = 0;
  for (let at = open; at < limit; at++) {
    const char = code.charCodeAt(at);
    if (opens(char)) depth++;
    else if (closes(char) && --depth === 0) return at + 1;
  }
  return limit;
}

/** Every bracket of a file. The three lists run side by side. */
interface BracketIndex {
  places: number[];
  /** For an opening bracket, just past the one that closes it. */
  ends: number[];
  /** The place of the bracket that is open just after this one, or -1. */
  enclosing: number[];
}

const indexOf = oncePer(({ code }: Masked): BracketIndex => {
  const index: BracketIndex = { places: [], ends: [], enclosing: [] };
  const open: number[] = [];
  for (let at = 0; at < code.length; at++) {
    const char = code.charCodeAt(at);
    if (opens(char)) open.push(index.places.length);
    else if (closes(char) && open.length > 0) index.ends[open.pop()!] = at + 1;
    else continue;
    index.places.push(at);
    index.ends.push(code.length);
    index.enclosing.push(open.length > 0 ? index.places[open.at(-1)!]! : -1);
  }
  return index;
});

/** Just past the bracket that closes the one at `open`, or the end of the file. */
export function closing(source: Masked, open: number): number {
  const { places, ends } = indexOf(source);
  return ends[lastAtOrBefore(places, open, (place) => place)] ?? source.code.length;
}

/** The opening bracket that encloses `at`, or -1. */
export function enclosing(source: Masked, at: number): number {
  const { places, enclosing } = indexOf(source);
  return enclosing[lastAtOrBefore(places, at - 1, (place) => place)] ?? -1;
}

/** The end of the first block in braces that opens soon after `at`, if one does. */
export function endOfNextBlock(source: Masked, at: number): number | undefined {
  const gap = source.code.slice(at, at + 1000).indexOf("{");
  return gap < 0 ? undefined : closing(source, at + gap);
}

const NEXT_LINE = /\n([ \t]*)[^\s)\]}]/g;

/** The line break before the first line after `from` that is indented by `indent` or less. */
export function dedent(code: string, from: number, indent: number): number {
  NEXT_LINE.lastIndex = from;
  for (let line; (line = NEXT_LINE.exec(code));) {
    if (line[1]!.length <= indent) return line.index;
  }
  return code.length;
}
