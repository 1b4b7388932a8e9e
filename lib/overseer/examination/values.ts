// Says in a few words what an edit did to a test.
import { clip, oneLine } from "../../base/text/escape.ts";

const TOKEN = /"[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_]+(?:\.\d+)?|\s+|[^]/gu;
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
  return `\`${clip(oneLine(text), VALUE_LENGTH)}\``;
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

/** An edit in words, and how many lines into the text it starts. */
export interface Edit {
  words: string;
  line: number;
}

/** The first difference between two texts, such as "`1300` became `1500`". */
export function describeEdit(before: string, after: string): Edit | undefined {
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
  const [lost, gained, line] = differing(linesOf(before), linesOf(after));
  const [lostSet, gainedSet] = [new Set(lost), new Set(gained)];
  const was = lost.find((each) => each && !gainedSet.has(each));
  const is = gained.find((each) => each && !lostSet.has(each));
  if (!was && !is) return undefined;
  if (!is) return { words: `${shownValue(was!)} was taken out`, line };
  if (!was) return { words: `${shownValue(is)} was put in`, line };

  const tokens = differing(was.match(TOKEN)!, is.match(TOKEN)!);
  const values = [tokens[0].join(""), tokens[1].join("")];
  const isPlain = values.every((value) => value.trim() && isBalanced(value));
  const [oldValue, newValue] = isPlain
    ? fromDifference(values[0]!, values[1]!)
    : fromDifference(was, is);
  return { words: `${shownValue(oldValue!)} became ${shownValue(newValue!)}`, line };
}
