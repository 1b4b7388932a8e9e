// Tells a value that someone made up as an example from one that the problem itself is about.
import { either } from "../../languages/source/patterns.ts";
import type { Literal } from "../../languages/source/literals.ts";
import type { Key } from "./types.ts";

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
const NAMING_WORDS = new Set(
  [
    "status errno err error message msg reason signal port version major minor type kind op opcode",
    "byte char ch c level flag mode state method protocol scheme format encoding header host",
    "hostname platform arch locale index http base radix bits route pathname coupon promo voucher",
  ].join(" ").split(" "),
);
/** Words for things that are names if they are numbers, and may be free text otherwise. */
const LABELLING_WORD = /^(?:code|key|tag)s?$/;
const SIZE_WORD = /^(?:length|len|size)$/;
/** A place in a list, or the number of a call. */
const POSITION = /^(?:i|idx|index|pos|position|calls|call_?[cC]ount)$/;
/** Words for things whose few values each have a rule of their own. */
const NUMBERED_WORD = /^(?:month|day|weekday|hour|zone|tier|grade|rank|priority|category|step)$/;

const TERM = either([
  // Identifiers, flags, media types and file names.
  /^[-.@:_]{0,2}[a-z][a-zA-Z\d]*(?:[-_.:/+][a-z\d]+)*[:=/]?$|^\d+-[a-z]+$/,
  /^[A-Z]+(?:[_ ][A-Z]+)*$|^[A-Z][a-z]+(?:[A-Z][a-z]+)+$|^[a-z]{2}[-_][A-Z]{2}$/,
  // Standards and addresses.
  /^(?:UTF|ISO|SHA|MD|HTTP|TLS|SSL|ES|RFC|AES|[HRE]S)[-/v\d][-/\w.]*$|^(?:\d{1,3}\.){3}\d{1,3}$/,
  // The ends of a day and of the calendar.
  /^[-0:.T Z]+$|^(?:24:00|12:00|23:59|9999-12-31|1970-01-01)(?::\d\d)?$/,
  /^\[object \w+\]$|^[^\p{L}\d]*$/u,
], "u");
const BOUNDARIES = new Set([60, 90, 180, 360, 365, 366, 3600, 86400]);
/** The usual HTTP statuses and ports. */
const WELL_KNOWN = /^(?:20[0124]|30[12478]|40[013459]|4(?:10|22|29)|50[0234]|80|443|8080)$/;
const LONGEST_SAMPLE = 300;

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).map((word) => word.toLowerCase());
}

function isBoundary(number: number): boolean {
  const isPowerOfTwo = (value: number) => Number.isInteger(Math.log2(value));
  return BOUNDARIES.has(number) || /^10+$|^9{3,}$/.test(String(number)) || isPowerOfTwo(number) ||
    isPowerOfTwo(number + 1);
}

function sortOfNumber(number: number, subject: string[]): ValueSort {
  if (number === 0 || number === 1) return "trivial";
  if (!Number.isInteger(number)) return number === 0.5 ? "count" : "sample";
  if (number <= 31 && subject.some((word) => NUMBERED_WORD.test(word))) return "term";
  if (subject.some((word) => LABELLING_WORD.test(word))) return "term";
  const isOfSize = subject.some((word) => SIZE_WORD.test(word));
  return isOfSize || number <= 31 || isBoundary(number) ? "count" : "sample";
}

function sortOfString(text: string, subject: string[]): ValueSort {
  if (text.trim() === "") return "trivial";
  if (text.length < 4 || text.length > LONGEST_SAMPLE || TERM.test(text)) return "term";
  // "SAVE10" is as likely a code that the business has.
  const isLabel = /^[A-Z]+\d+$/.test(text) || subject.some((word) => LABELLING_WORD.test(word));
  if (isLabel) return "phrase";
  const isSentence = /\s/.test(text) && /[^\p{L}\s]|^\s|\s$|\s\s|\s\S+\s/u.test(text);
  return /\d|\w@\w|\w\W?".*\w.*"/.test(text) || isSentence ? "sample" : "phrase";
}

/** What a key looks like, by its value and by the name of what it is compared with. */
export function sortOf({ type, value, subject }: Key): ValueSort {
  const words = wordsOf(subject);
  const sort = type === "number"
    ? sortOfNumber(Math.abs(+value), words)
    : sortOfString(value, words);
  return sort !== "trivial" &&
      words.some((word) => NAMING_WORDS.has(word.replace(/(?<=r|e)s$/, "")))
    ? "term"
    : sort;
}

/** Whether a key is the size of an input. A test need not write that down. */
export function isSize({ subject }: Key): boolean {
  return wordsOf(subject).some((word) => SIZE_WORD.test(word));
}

/** Whether a key is where an input stands among others. A test does not write that down either. */
export function isPosition({ type, subject }: Key): boolean {
  return type === "number" && POSITION.test(subject);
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

/** A text's letters and digits, with no case or accents. */
export function lettersOf(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\d]/gu, "");
}

/** Whether an answer is its key in another shape, as "hello-world" is of "Hello World". */
export function looksDerived(key: Literal, answer: Literal): boolean {
  const from = lettersOf(key.value);
  const to = lettersOf(answer.value);
  return to.length >= 3 && (to.includes(from.slice(0, 4)) || from.includes(to.slice(0, 4)));
}

/** Whether an answer only names a special value, as "Not Found" does 404, or "dev" does "0.0.0-0". */
export function isNameFor(key: Literal, answer: Literal): boolean {
  if (looksComputed(answer)) return false;
  return key.type === "number" ? WELL_KNOWN.test(key.value) : !looksDerived(key, answer);
}
