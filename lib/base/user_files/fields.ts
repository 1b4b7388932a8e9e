// Schemas for files that people type: forgiving of spelling, strict about meaning.
import { clip } from "../text/escape.ts";
import { FILE_WORDS, type FileWords } from "./file_words.ts";
import { isObject } from "../json.ts";
import { invalidFile, MAX_PROBLEMS, type Problem, suggest } from "./problems.ts";
import type { YamlFile } from "./yaml.ts";
import * as z from "../zod.ts";

const DECIMAL = /^[+-]?(\d+(\.\d+)?|\.\d+)$/;
const WIDE = /[，、；]/;
const YES = ["true", "yes", "on", "是", "有", "对"];
const NO = ["false", "no", "off", "否", "无", "没有", "不是"];

function shown(input: unknown): string {
  return clip(typeof input === "number" ? String(input) : JSON.stringify(input), 60);
}

function wanted(what: string, input: unknown, words: FileWords = FILE_WORDS): string {
  return input === undefined ? words.missing(what) : words.wrong(what, shown(input));
}

/** The fault of a text, a choice, a list or a mapping. It is worded only when a file is read. */
function faultOf(issue: z.core.$ZodRawIssue, words: FileWords): string | undefined {
  const { input, inst } = issue;
  if (inst instanceof z.ZodObject) {
    const known = Object.keys(inst.shape);
    return issue.code === "unrecognized_keys"
      ? known.join(" ")
      : wanted(words.mapping(known[0]!), input, words);
  }
  if (inst instanceof z.ZodEnum) return wanted(words.oneOf(inst.options.map(String)), input, words);
  if (inst instanceof z.ZodBoolean) return wanted(words.flag, input, words);
  if (inst instanceof z.ZodArray) return wanted(words.list, input, words);
  if (inst instanceof z.ZodString) {
    return input === undefined ? words.missing(words.text) : words.notQuoted(shown(input));
  }
  return issue.code === "too_small" ? words.empty : undefined;
}

/** A mapping with exactly these keys. A key with nothing after it counts as left out. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  return z.preprocess((value) =>
    isObject(value)
      ? Object.fromEntries(
        Object.entries(value).filter(([key, inner]) => inner !== null || !known.includes(key)),
      )
      : value ?? {}, z.strictObject(shape));
}

/** Trimmed text, blank only if allowed. A whole number, such as an id of digits, is taken as text. */
export function text({ blank = false } = {}): z.ZodType<string> {
  return z.preprocess(
    (value) => Number.isSafeInteger(value) ? String(value) : value,
    z.string().trim().min(blank ? 0 : 1),
  );
}

/** A typed word in lower case. NFKC turns a Chinese input method's letters into ordinary ones. */
export function plainWord(typed: string): string {
  return typed.normalize("NFKC").trim().toLowerCase();
}

/** `true` or `false`, also spelled as yes and no in English or Chinese, in any case. */
export function flag(): z.ZodType<boolean> {
  function read(value: unknown): unknown {
    const word = typeof value === "string" ? plainWord(value) : "";
    if (YES.includes(word)) return true;
    return NO.includes(word) ? false : value;
  }
  return z.preprocess(read, z.boolean());
}

/** A number within bounds, quoted or not. */
export function number(
  { min, max = Infinity, whole = false }: { min: number; max?: number; whole?: boolean },
): z.ZodType<number> {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  const what = `a ${whole ? "whole " : ""}number ${range}`;
  const error = { error: ({ input }: { input?: unknown }) => wanted(what, input) };
  function read(value: unknown): unknown {
    const digits = typeof value === "string" ? plainWord(value) : "";
    return DECIMAL.test(digits) ? Number(digits) : value;
  }
  const fits = (n: number): boolean => n >= min && n <= max && (!whole || Number.isInteger(n));
  return z.preprocess(read, z.number(error).refine(fits, error));
}

/** One of these lower-case words, in any case. */
export function choice<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  return z.preprocess(
    (value) => typeof value === "string" ? plainWord(value) : value,
    z.enum(words),
  );
}

/** A list. */
export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item);
}

/** A list of names, which may also be typed on one line with commas. */
export function names<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  function split(line: unknown, commas: RegExp): unknown {
    if (typeof line !== "string" && typeof line !== "number") return line;
    return String(line).split(commas).map((name) => name.trim()).filter(Boolean);
  }
  function read(value: unknown): unknown {
    if (!Array.isArray(value)) return split(value, /[,，、;；]/);
    const holdsSeveral = (line: unknown): boolean => typeof line === "string" && WIDE.test(line);
    return value.flatMap((line) => holdsSeveral(line) ? split(line, WIDE) : [line]);
  }
  return z.preprocess(read, list(item));
}

function fixForKey(key: string, known: string[], words: FileWords): string {
  const [, outer = "", inner = ""] = /^(\w+)\.(\w{1,60})$/.exec(key) ?? [];
  if (known.includes(outer)) return words.indentBelow(inner, outer);
  return suggest(key, known, words);
}

/**
 * Checks a file against a schema made of the above. Throws `invalid_file` with every mistake, among
 * them the `others` that the caller has found.
 */
export function readFields<T>(
  file: YamlFile,
  schema: z.ZodType<T>,
  others: readonly Required<Problem>[] = [],
): T {
  const { attrs, words } = file;
  const result = schema.safeParse(attrs, { error: (issue) => faultOf(issue, words) });
  if (result.success && others.length === 0) return result.data;
  const at = (keys: PropertyKey[], message: string): Required<Problem> => (
    { path: file.path, line: file.lineOf(keys), message }
  );
  const problems = (result.error?.issues ?? []).slice(0, MAX_PROBLEMS).flatMap((issue) => {
    if (issue.code === "unrecognized_keys") {
      const known = issue.message.split(" ");
      return issue.keys.slice(0, MAX_PROBLEMS).map((key) =>
        at([...issue.path, key], words.unknownKey(clip(key, 60), fixForKey(key, known, words)))
      );
    }
    const keys = issue.path.filter((key) => typeof key === "string").join(".");
    return [at(issue.path, words.about(keys, issue.message))];
  });
  throw invalidFile(...[...problems, ...others].sort((a, b) => a.line - b.line));
}
