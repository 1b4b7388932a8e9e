// Runs a model's regular expression, which may be one that never ends.
import { createContext, Script } from "node:vm";

const LIMIT_MS = 2000;
const SEARCH = new Script("search()");

/** Returns a function that gives the indexes of the lines that fit. Both throw what to fix. */
export function lineMatcher(
  pattern: string,
  options: { literal: boolean; ignoreCase: boolean },
): (lines: readonly string[]) => number[] {
  // Models know ripgrep, whose `(?i)` JavaScript lacks.
  const asksIgnoreCase = !options.literal && pattern.startsWith("(?i)");
  const source = options.literal
    ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    : pattern.replace(/^\(\?i\)/, "");
  const expression = new RegExp(source, options.ignoreCase || asksIgnoreCase ? "i" : "");
  const context = createContext({});
  return (lines) => {
    context.search = () => [...lines.keys()].filter((index) => expression.test(lines[index]!));
    try {
      // Only code that `vm` runs can be stopped from outside.
      return SEARCH.runInContext(context, { timeout: LIMIT_MS });
    } catch {
      throw new Error("That pattern takes too long: use a simpler one.");
    }
  };
}
