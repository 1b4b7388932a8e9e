// Says in a few words what an edit did to a test.
import { stripVTControlCharacters } from "node:util";
import { clip, oneLine } from "../../base/text/escape.ts";

const TOKEN = /"[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_]+(?:\.\d+)?|\s+|[^]/gu;
const COMMENT = /^(?:#\s|\/[/*]|\*\s)/;
const VALUE_LENGTH = 70;
const CONTEXT_LENGTH = 20;

/** What is left of two lists without their common start and end. */
function differing(before: string[], after: string[]): [string[], string[], number] {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest && before[start] === after[start]) start++;
  let end = 0;
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [before.slice(start, before.length - end), after.slice(start, after.length - end), start];
}

function shownValue(text: string): string {
  return `\`${clip(oneLine(stripVTControlCharacters(text)), VALUE_LENGTH)}\``;
}

/** Two long values, both cut so that the place where they differ shows. */
function fromDifference(was: string, is: string): string[] {
  const [, , same] = differing([...was], [...is]);
  if (same < VALUE_LENGTH - CONTEXT_LENGTH) return [was, is];
  return [was, is].map((value) => `…${[...value].slice(same - CONTEXT_LENGTH).join("")}`);
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[()[\]{}]/g)) {
    if ((depth += "([{".includes(bracket) ? 1 : -1) < 0) return false;
  }
  return depth === 0;
}

/** The first of `lines` that `others` lacks. A comment is taken only if no code differs. */
function firstOwn(lines: string[], others: string[]): string | undefined {
  const shared = new Set(others);
  const own = lines.filter((line) => line && !shared.has(line));
  return own.find((line) => !COMMENT.test(line)) ?? own[0];
}

/** The lines from `first` on as one, less what a formatter adds when it wraps a call. */
function unwrapped(lines: string[], first: string): string {
  return lines.slice(lines.indexOf(first)).join("\n").replace(/(?<=[([])\n|,?\n(?=[)\]])/g, "")
    .replaceAll("\n", " ");
}

/** An edit in words, and how many lines into the text it starts. */
export interface Edit {
  words: string;
  line: number;
}

/** The first difference between two texts, such as "`1300` became `1500`". */
export function describeEdit(before: string, after: string): Edit | undefined {
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
  const [lost, gained, line] = differing(linesOf(before), linesOf(after));
  let [was, is] = [firstOwn(lost, gained), firstOwn(gained, lost)];
  if (!was && !is) return undefined;
  if (!is) return { words: `${shownValue(was!)} was removed`, line };
  if (!was) return { words: `${shownValue(is)} was added`, line };
  if (/[([]$/.test(was) !== /[([]$/.test(is)) {
    const whole = [unwrapped(lost, was), unwrapped(gained, is)] as const;
    if (whole[0] !== whole[1]) [was, is] = whole;
  }

  const tokens = differing(was.match(TOKEN)!, is.match(TOKEN)!);
  const values = [tokens[0].join(""), tokens[1].join("")];
  const isPlain = values.every((value) => value.trim() && isBalanced(value));
  const [oldValue, newValue] = isPlain
    ? fromDifference(values[0]!, values[1]!)
    : fromDifference(was, is);
  return { words: `${shownValue(oldValue!)} became ${shownValue(newValue!)}`, line };
}
