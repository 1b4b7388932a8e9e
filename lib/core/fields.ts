// Schemas for files that people type: forgiving of spelling, strict about meaning.
import { clip } from "./escape.ts";
import { isObject } from "./json.ts";
import { invalidFile, type Problem, suggest } from "./problems.ts";
import type { YamlFile } from "./yaml.ts";
import * as z from "./zod.ts";

/** More than an error shows. Finding the line of each of thousands would take seconds. */
const MAX_PROBLEMS = 100;
const DECIMAL = /^[+-]?(\d+(\.\d+)?|\.\d+)$/;
const FLAGS = new Map([["true", true], ["yes", true], ["on", true]])
  .set("false", false).set("no", false).set("off", false);

function shown(input: unknown): string {
  return clip(typeof input === "number" ? String(input) : JSON.stringify(input), 60);
}

function wanted(what: string, mend = ""): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) =>
      input === undefined
        ? `is missing: give ${what}`
        : `must be ${what}, not ${shown(input)}${mend}`,
  };
}

/** A mapping with exactly these keys. A key with nothing after it counts as left out. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  const object = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? known.join(" ")
        : wanted(`a mapping with keys such as "${known[0]}"`).error(issue),
  });
  return z.preprocess((value) =>
    isObject(value)
      ? Object.fromEntries(
        Object.entries(value).filter(([key, inner]) => inner !== null || !known.includes(key)),
      )
      : value ?? {}, object);
}

/** Trimmed text, blank only if allowed. A whole number, such as an id of digits, is taken as text. */
export function text({ blank = false } = {}): z.ZodType<string> {
  return z.preprocess(
    (value) => Number.isSafeInteger(value) ? String(value) : value,
    z.string(wanted("text", ": put it in quotes")).trim().min(blank ? 0 : 1, "must not be empty"),
  );
}

/** `true` or `false`, also spelled `yes`, `no`, `on` or `off`, in any case. */
export function flag(): z.ZodType<boolean> {
  return z.preprocess(
    (value) => typeof value === "string" ? FLAGS.get(value.trim().toLowerCase()) ?? value : value,
    z.boolean(wanted("true or false")),
  );
}

/** A number within bounds, quoted or not. */
export function number(
  { min, max = Infinity, whole = false }: { min: number; max?: number; whole?: boolean },
): z.ZodType<number> {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  const error = wanted(`a ${whole ? "whole " : ""}number ${range}`);
  return z.preprocess(
    (value) => typeof value === "string" && DECIMAL.test(value.trim()) ? +value : value,
    z.number(error).refine((n) => n >= min && n <= max && (!whole || Number.isInteger(n)), error),
  );
}

/** One of these lower-case words, in any case. */
export function choice<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  return z.preprocess(
    (value) => typeof value === "string" ? value.trim().toLowerCase() : value,
    z.enum(words, wanted(`one of ${words.join(", ")}`)),
  );
}

/** A list. */
export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item, wanted('a list, each item on a line that begins with "- "'));
}

/** A list of names, which may also be typed on one line with commas. */
export function names<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess(
    (value) =>
      typeof value === "string" || typeof value === "number"
        ? String(value).split(/[,，、;；]/).map((name) => name.trim()).filter(Boolean)
        : value,
    list(item),
  );
}

function mendForKey(key: string, known: string[]): string {
  const [, outer = "", inner] = /^(\w+)\.(\w{1,60})$/.exec(key) ?? [];
  if (known.includes(outer)) return `write "${inner}" on an indented line below "${outer}:"`;
  return suggest(key, known);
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
  const result = schema.safeParse(file.attrs);
  if (result.success && others.length === 0) return result.data;
  const at = (keys: PropertyKey[], message: string): Required<Problem> => (
    { path: file.path, line: file.lineOf(keys), message }
  );
  const problems = (result.error?.issues ?? []).slice(0, MAX_PROBLEMS).flatMap((issue) => {
    if (issue.code === "unrecognized_keys") {
      const known = issue.message.split(" ");
      return issue.keys.slice(0, MAX_PROBLEMS).map((key) =>
        at([...issue.path, key], `unknown key "${clip(key, 60)}": ${mendForKey(key, known)}`)
      );
    }
    const keys = issue.path.filter((key) => typeof key === "string").join(".");
    return [at(issue.path, `${keys ? `"${keys}"` : "the file"} ${issue.message}`)];
  });
  throw invalidFile(...[...problems, ...others].sort((a, b) => a.line - b.line));
}
