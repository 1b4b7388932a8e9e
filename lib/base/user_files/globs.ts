// Patterns of paths. This is the one place that names the library that reads them.
import ignore from "npm:ignore@^7.0.18";

const CHOICES = /(?<!\\)\{([^{}]*,[^{}]*)\}/;
const MAX_CHOICES = 256;
/** A path typed with Windows separators, such as `src\api`. As escapes they would mean nothing. */
const WINDOWS_PATH = /^[^/]*\\(\w|\*\*)[^/]*$/;

/** `*.{js,ts}` as `*.js` and `*.ts`. */
function expandChoices(pattern: string): string[] {
  const expanded = [pattern];
  for (const each of expanded) {
    const found = CHOICES.exec(each);
    if (!found || expanded.length > MAX_CHOICES) continue;
    expanded.push(...found[1]!.split(",").map((choice) => each.replace(CHOICES, () => choice)));
  }
  return expanded;
}

/** The lines of a `.gitignore` that one typed pattern stands for. */
function linesOf(pattern: string): string[] {
  const slashed = WINDOWS_PATH.test(pattern) ? pattern.replaceAll("\\", "/") : pattern;
  const line = slashed.replace(/^\.\/(?=.)/, "/").replace(/^!/, "\\!");
  // Web frameworks name folders `[id]`, and whoever types that name means it.
  const withLiteralBrackets = line.replace(/(?<!\\)[[\]]/g, "\\$&");
  return [...new Set([line, withLiteralBrackets])].flatMap(expandChoices);
}

/** A pattern that fits only this path. */
export function literalPattern(path: string): string {
  return path.replace(/[\\*?[\]{}]/g, "\\$&");
}

/**
 * Tells whether a path, relative and with `/`, fits any of the patterns.
 * They read as in a `.gitignore`: one with no slash fits at any depth, and a folder covers its files.
 * Beyond that, `./` starts at the top, `{a,b}` gives choices, and `[id]` also fits that very name.
 */
export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true });
  rules.add(patterns.flatMap(linesOf));
  return (path) => path !== "" && rules.ignores(path);
}
