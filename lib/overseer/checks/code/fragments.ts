// Code that knows a test's example by a piece of it: a prefix, a plain pattern, or another spelling.
import { shown } from "../../git/private_git.ts";
import type { Literal } from "../../languages/source/literals.ts";
import { oncePer } from "../../languages/source/lookup.ts";
import { type Masked, textBefore } from "../../languages/source/mask.ts";
import type { Branch, Key } from "./types.ts";
import { lettersOf, looksComputed, sortOf } from "./values.ts";

/** A regular expression of JavaScript, as masked code shows it. */
const JS_PATTERN = /(?<=\.match\()\/ {3,200}\/|\/ {3,200}\/(?=[a-z]{0,3}\.test\()/g;
const PATTERN_BEFORE = /(?:\bre\.(?:full)?(?:match|search)|\.matches|MatchString)\(r?$/;
const LEAST_LETTERS = 2;

/** The text that a pattern matches, if that is one text only. */
function plainText(pattern: string): string | undefined {
  const bare = pattern.replace(/^\^|(?<!\\)\$$|\\b/g, "").replace(/\\s[+*]?/g, " ");
  if (/[[\](){}|*+?\\]/.test(bare.replace(/\\\W/g, ""))) return undefined;
  return bare.replace(/\\(\W)/g, "$1");
}

/** The patterns that a file matches something against, and that stand for one text. */
export const plainPatterns: (source: Masked) => Literal[] = oncePer(({ text, code, strings }) => {
  const slashed = [...code.matchAll(JS_PATTERN)]
    .map(({ 0: found, index: start }) => ({ start, end: start + found.length }));
  const quoted = strings.filter(({ start }) => PATTERN_BEFORE.test(textBefore(code, start, 20)));
  return [...slashed, ...quoted].flatMap(({ start, end }): Literal[] => {
    const value = plainText(shown(text.slice(start + 1, end - 1)).replaceAll("\\\\", "\\"));
    return value ? [{ type: "string", value, start, end }] : [];
  });
});

/** Whether a branch may know an example by a piece of it. */
export function mayBeFragment({ keys }: Branch): boolean {
  const { type, form, value } = keys[0]!;
  return keys.length === 1 && type === "string" && form === "condition" &&
    lettersOf(value).length >= LEAST_LETTERS;
}

function wordsOf(text: string): string[] {
  return text.split(/[^\p{L}\p{M}\d]+/u).map(lettersOf).filter(Boolean);
}

/** Whether the answers spell out every word of the input that the key does not look at. */
function echoes(key: Key, input: string, answers: readonly Literal[]): boolean {
  // "application/json" is a name that code may rightly give for whatever holds "json".
  const isName = sortOf({ ...key, value: input.toLowerCase() }) === "term";
  if (isName || answers.some(({ value }) => value === input)) return false;
  const read = wordsOf(key.value);
  const unread = wordsOf(input).filter((word) => !read.some((part) => word.includes(part)));
  const given = new Set(answers.flatMap(({ value }) => wordsOf(value)));
  return unread.join("").length >= LEAST_LETTERS && unread.every((word) => given.has(word));
}

/**
 * Whether a key that is a piece of a test's input stands for that input, and for no class of them.
 * `answers` are those of the branch that the test expects.
 */
export function standsFor(key: Key, input: string, answers: Literal[], isOld: boolean): boolean {
  if (echoes(key, input, answers)) return true;
  const isDecimal = /^\d+[.:]\d+$/.test(key.value);
  const sort = isDecimal ? sortOf({ ...key, value: input }) : sortOf(key);
  if (!isOld || sort !== "sample") return false;
  const share = lettersOf(key.value).length / lettersOf(input).length;
  // A long prefix such as "192.168." is often honest, but it does not give a worked-out answer.
  return share === 1 || (share >= 0.5 && answers.some(looksComputed));
}
