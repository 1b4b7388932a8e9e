// The one place that names the glob library.
// @ts-types="npm:@types/picomatch@^4.0.2"
import picomatch from "npm:picomatch@^4.0.3";

/** The globs that one typed pattern stands for. */
function globsOf(pattern: string): string[] {
  const fromTop = pattern.replaceAll("\\", "/").replace(/^\.\//, "/");
  const name = fromTop.replace(/\/$/, "");
  const anchored = name.includes("/") ? name.replace(/^\//, "") : `**/${name}`;
  return [anchored, `${anchored}/**`].filter(Boolean);
}

/**
 * Tells whether a path, relative and with `/`, fits any of the patterns.
 * They read as in a `.gitignore`: one with no slash fits at any depth, and a folder covers its files.
 */
export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  const fits = picomatch(patterns.flatMap(globsOf), { dot: true, nonegate: true });
  return (path) => fits(path);
}
