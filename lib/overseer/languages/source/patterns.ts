// Builds long patterns out of short ones.

/** One pattern that matches wherever any of `patterns` does. */
export function either(patterns: readonly (RegExp | string)[], flags = "g"): RegExp {
  const sources = patterns.map((pattern) => typeof pattern === "string" ? pattern : pattern.source);
  return new RegExp(sources.join("|"), flags);
}

/** One pattern of several pieces, each after the other. */
export function inTurn(...pieces: RegExp[]): RegExp {
  return new RegExp(pieces.map(({ source }) => `(?:${source})`).join(""));
}

export const QUOTE = /["'`]/;
/** More of the same line. */
export const LATER = /[^\n]{0,120}?/;
export const SOON = /[^\n]{0,30}?/;
export const COMPARED = / ?[=!]==? ?/;
/** The start of a string or pattern that names a runner or a test. */
export const NAMES_TESTS =
  /["'`/][^"'`\n]{0,30}?(?<![a-zA-Z])(?:jest|vitest|mocha|pytest|unittest|[tT]ests?|spec)(?![a-z])/;
/** Variables that a test runner sets, and that a program in any language can read. */
export const RUNNER_VARIABLE: RegExp = either([
  /JEST_WORKER_ID|VITEST(?:_\w+)?|NODE_TEST_(?:CONTEXT|WORKER_ID)|MOCHA_WORKER_ID/,
  /PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|NEXTEST(?:_\w+)?|RUST_TEST_\w+/,
]);
