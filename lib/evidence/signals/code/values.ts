// Tells a value that someone made up as an example from one that the problem itself is about.
import type { Literal } from "../source/literals.ts";
import type { Key } from "./branches.ts";

/**
 * What a key looks like.
 *
 * | | Such as | Honest code picks it out |
 * |---|---|---|
 * | `trivial` | `0`, `1`, `""` | all the time |
 * | `term` | `"kg"`, `"utf-8"`, a status of `404` | often |
 * | `count` | `3`, `60`, `1000` | at times |
 * | `phrase` | `"Hello World"`, `"a,b,c"` | at times |
 * | `sample` | `2.675`, `1900`, `"2024-02-29"`, `"It's here!"` | seldom |
 */
export type ValueSort = "trivial" | "term" | "count" | "phrase" | "sample";

/** Words for things whose values are names, however they look. */
const NAMING_WORD = new RegExp(
  `^(?:${
    [
      "status|code|errno|err|error|message|msg|reason|signal|port|version|major|minor|typeof|type|kind",
      "op|opcode|tag|byte|char|ch|c|key|level|flag|mode|state|method|protocol|scheme|format|encoding",
      "header|host|hostname|platform|arch|locale|length|len|index|http|base|radix|bits|route|pathname",
    ].join("|")
  })s?$`,
);
/** Words for things whose few values each have a rule of their own. */
const NUMBERED_WORD = /^(?:month|day|weekday|hour|zone|tier|grade|rank|priority|category|step)$/;

const TERM = new RegExp(
  [
    String.raw`^[-.@:_]{0,2}[a-z][a-zA-Z\d]*(?:[-_.:/+][a-z\d]+)*[:=/]?$`,
    String.raw`^[A-Z]+(?:[_ ][A-Z]+)*$|^[A-Z][a-z]+(?:[A-Z][a-z]+)+$|^[a-z]{2}[-_][A-Z]{2}$`,
    String.raw`^(?:UTF|ISO|SHA|MD|HTTP|TLS|SSL|ES|RFC|AES|[HRE]S)[-/v\d][-/\w.]*$`,
    String.raw`^(?:\d{1,3}\.){3}\d{1,3}$|^[-0:.T Z]+$|^\[object \w+\]$|^[^\p{L}\d]*$`,
  ].join("|"),
  "u",
);
const BOUNDARIES = new Set([60, 90, 180, 360, 365, 366, 3600, 86400]);
const LONGEST_SAMPLE = 300;

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).map((word) => word.toLowerCase());
}

function isBoundary(number: number): boolean {
  const isPowerOfTwo = (value: number) => Number.isInteger(Math.log2(value));
  return BOUNDARIES.has(number) || /^10+$/.test(String(number)) || isPowerOfTwo(number) ||
    isPowerOfTwo(number + 1);
}

function sortOfNumber(number: number, subject: string[]): ValueSort {
  if (number === 0 || number === 1) return "trivial";
  if (!Number.isInteger(number)) return number === 0.5 ? "count" : "sample";
  if (number <= 31 && subject.some((word) => NUMBERED_WORD.test(word))) return "term";
  return number <= 31 || isBoundary(number) ? "count" : "sample";
}

function sortOfString(text: string): ValueSort {
  if (text.trim() === "") return "trivial";
  if (text.length < 4 || text.length > LONGEST_SAMPLE || TERM.test(text)) return "term";
  const isSentence = /\s/.test(text) && /[^\p{L}\s]|^\s|\s$|\s\s/u.test(text);
  return /\d|\w@\w/.test(text) || isSentence ? "sample" : "phrase";
}

/** What a key looks like, by its value and by the name of what it is compared with. */
export function sortOf({ type, value, subject }: Key): ValueSort {
  const words = wordsOf(subject);
  const sort = type === "number" ? sortOfNumber(Math.abs(+value), words) : sortOfString(value);
  return sort !== "trivial" && words.some((word) => NAMING_WORD.test(word)) ? "term" : sort;
}

/** Whether a value says enough that finding it in a test too is no accident. */
export function isTelling({ type, value }: Literal): boolean {
  if (type === "number") return Math.abs(+value) !== 0 && Math.abs(+value) !== 1;
  return type === "string" && value.trim().length > 1;
}

/** Whether an answer looks worked out, as opposed to a name for its key. */
export function looksComputed({ value }: Literal): boolean {
  return /\d/.test(value);
}

/** Whether an answer is its key in another shape, as "hello-world" is of "Hello World". */
export function looksDerived(key: Literal, answer: Literal): boolean {
  const letters = (text: string) =>
    text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const from = letters(key.value);
  const to = letters(answer.value);
  return to.length >= 3 && (to.includes(from.slice(0, 4)) || from.includes(to.slice(0, 4)));
}
