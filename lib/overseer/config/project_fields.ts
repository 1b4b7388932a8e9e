// The two kinds of value that only the project file has.
import * as z from "../../base/zod.ts";
import { list, plainWord, text } from "../../base/user_files/fields.ts";

/** A comma that parts two patterns. One inside braces, as in `*.{js,ts}`, belongs to its pattern. */
const BETWEEN_PATTERNS = /[,，、](?![^{}]{0,200}\})/;

/** A shell command, or `none` in any letter case. */
export function command(): z.ZodType<string> {
  // The shell would take such a space for part of a word, and blame the change for the failure.
  const hasPlainSpaces = (typed: string): boolean => !/[\u00a0\u3000]/.test(typed);
  return text().refine(hasPlainSpaces, "has a no-break or full-width space: retype it")
    .transform((typed) => plainWord(typed) === "none" ? "none" : typed);
}

/** A list of path patterns, which may also be typed on one line with commas. */
export function patterns(): z.ZodType<string[]> {
  const pattern = text().refine(
    (typed) => !typed.startsWith("!"),
    'cannot begin with "!": list the exception in an earlier entry',
  );
  function split(value: unknown): unknown {
    if (typeof value !== "string") return [value];
    return value.split(BETWEEN_PATTERNS).filter((part) => part.trim());
  }
  return z.preprocess(
    (value) => value === undefined ? value : [value].flat().flatMap(split),
    list(pattern),
  );
}
