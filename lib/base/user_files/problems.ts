import { CountersignError } from "../errors.ts";
import { oneLine } from "../text/escape.ts";
import { FILE_WORDS, type FileWords } from "./file_words.ts";

/** One mistake in a file that a person wrote. `message` names the key and the fix. */
export interface Problem {
  path: string;
  line?: number;
  message: string;
}

const MAX_LINES = 50;
/** More than an error shows. Finding the line of each of thousands would take seconds. */
export const MAX_PROBLEMS = 100;

/** The error for mistakes in users' files: one `path:line: message` line for each. */
export function invalidFile(...problems: Problem[]): CountersignError {
  const lines = problems.slice(0, MAX_LINES).map(({ path, line, message }) =>
    oneLine(`${path}${line ? `:${line}` : ""}: ${message}`)
  );
  if (problems.length > MAX_LINES) lines.push("and more: fix these first");
  return new CountersignError("invalid", "invalid_file", lines.join("\n"), { problems });
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length]!;
}

/** The fix for an unknown word: the nearest known one, or all of them when none is near. */
export function suggest(
  word: string,
  known: readonly string[],
  words: FileWords = FILE_WORDS,
): string {
  const typed = word.slice(0, 64).toLowerCase();
  const [nearest] = known
    .map((name) => ({ name, distance: editDistance(typed, name.toLowerCase()) }))
    .filter(({ name, distance }) =>
      distance <= Math.max(name.length > 3 ? 2 : 1, name.length / 3) ||
      (typed.length > 3 && name.includes(typed))
    )
    .sort((a, b) => a.distance - b.distance);
  return nearest ? words.didYouMean(nearest.name) : words.useOneOf(known);
}
