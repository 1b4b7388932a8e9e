// Code that knows a test's example by a piece of it: a prefix, a plain pattern, or another spelling.
import { type Literal, literalsOf } from "../../languages/source/literals.ts";
import type { Node, Source } from "../../languages/source/source.ts";
import type { Branch, Key } from "./types.ts";
import { lettersOf, looksComputed, sortOf } from "./values.ts";

/** Calls that take a pattern as a string, as their first argument. */
const TAKES_PATTERN = /\b(?:re\.(?:(?:full)?match|search)|MatchString)$|\.matches$/;
const LEAST_LETTERS = 2;

/** The text that a pattern matches, if that is one text only. */
function plainText(pattern: string): string | undefined {
  const bare = pattern.replace(/^\^|(?<!\\)\$$|\\b/g, "").replace(/\\s[+*]?/g, " ");
  if (/[[\](){}|*+?\\]/.test(bare.replace(/\\\W/g, ""))) return undefined;
  return bare.replace(/\\(\W)/g, "$1");
}

/** The patterns that a file matches something against, and that stand for one text. */
export function plainPatterns(source: Source): Key[] {
  const isIn = ({ parent }: Node, callee: RegExp) =>
    parent?.role === "call" && callee.test(source.calleeOf(parent));
  const slashed = source.all("regex").filter((node) => isIn(node, /\.(?:match|test)$/));
  const quoted = literalsOf(source).map(({ node }) => node).filter((node) =>
    node.role === "string" && node.parent?.arguments?.start === node.start - 1 &&
    isIn(node, TAKES_PATTERN)
  );
  return [...slashed, ...quoted].flatMap((node): Key[] => {
    const { start, end, parent } = node;
    const value = plainText(
      source.textOf(node).replace(/^\w*\W|\W\w*$/g, "").replaceAll("\\\\", "\\"),
    );
    const use = { form: "condition", subject: "", picker: parent! } as const;
    return value ? [{ type: "string", value, start, end, node, ...use }] : [];
  });
}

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
