import type { Language } from "../language.ts";
import { either } from "../source/patterns.ts";
import { alwaysTrue } from "../source/shapes.ts";
import { IDIOMS } from "./idioms.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };
import { skips, tests } from "./tests.ts";

const TEST_NAME =
  /(^|[/._-])(tests?|spec|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)(__tests__\/|test[-_][^/]*$)/;
const SET_UP_NAME =
  /-d\.ts$(?<=(test|spec)-d\.ts)|(^|\/)(setupTests|(jest|vitest|mocha|ava|tests?)[._-]setup|setup[._-](jest|vitest|tests?))[^/]*$/;
const RULES = String.raw`(?:[ \t]+(?!--)[\w@/-]+,?)*`;

const OUTSIDE_SCRIPTS = /(?:^|<\/script\s*>)[^]*?(?:<script\b(?:"[^"]*"|[^">])*>|$)/g;
/** Types that the grammar does not know: `f<typeof import("a")>()` and `export type *`. */
const UNKNOWN_TYPES = /<\s*typeof import\([^()\n]{1,200}\)\s*>|(?<=\bexport )type(?= \*)/g;

function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

function parsable(text: string, path: string): string {
  const scripts = /\.(vue|svelte)$/i.test(path) ? text.replace(OUTSIDE_SCRIPTS, blank) : text;
  return scripts.replace(UNKNOWN_TYPES, blank);
}

/** JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, AVA, uvu, Playwright, Node, Deno, Bun. */
export const JAVASCRIPT: Language = {
  name: "JavaScript",
  // The grammar with JSX reads plain JavaScript too, but not TypeScript's `<T>value`.
  grammars: Object.fromEntries([
    ...["js", "jsx", "mjs", "cjs", "tsx"].map((extension) => [extension, "tsx"]),
    ...["ts", "mts", "cts", "vue", "svelte"].map((extension) => [extension, "typescript"]),
  ]),
  query,
  mutants,
  parsable,
  testPaths: either([TEST_NAME, SET_UP_NAME], ""),
  testName: TEST_NAME,
  holdsTests: (_path, text) => text.includes("import.meta.vitest"),
  tests,
  skips,
  testOnlyParts: (source) =>
    source.all("if")
      .filter(({ condition }) => source.codeOf(condition) === "(import.meta.vitest)")
      .filter(({ body }) => /\b(it|test)\b/.test(source.codeOf(body))),
  assertion: either([
    /^(?:assert\w*|expect(?![a-z])\w*)(?:\.\w+)*$(?<!^expect\.(?:any\w*|\w+(?:Containing|Matching)))/,
    /^t\.(?:assert[\w.]*|is|not|ok|true|false|truthy|falsy|equal|same|like|deepEqual)$/,
    /^t\.(?:throws\w*|regex|snapshot)$/,
    /^(?:fc\.assert|(?:deepS|s)trictEqual|deepEqual)$/,
    /\.(?:should(?:\.\w+)*|expect)$/,
  ], ""),
  commentPragma: either([
    /@ts-(?:ignore|expect-error|nocheck)\b/,
    String.raw`(?:es|ox)lint-disable(?:-next-line|-line)?(?![\w-])${RULES}`,
    String
      .raw`(?:deno-lint-ignore(?:-file)?|biome-ignore(?:-all|-start)?(?= lint))(?![\w-])${RULES}`,
    /eslint\s+[\w@/"-]+\s*:\s*\[?["']?(?:off|0)\b/,
    /tslint:disable[\w:-]*|\$Flow(?:FixMe|ExpectedError)/,
    /(?:c8|v8|istanbul|node:coverage) (?:ignore|disable)\b(?! (?:stop|end))(?: [a-z]+)?(?: \d+)?/,
    /deno-coverage-ignore(?!-stop)[\w-]*|Stryker disable\b/,
  ], ""),
  equalToAll: (source) => alwaysTrue(source, /^(?:equals|\[Symbol\.hasInstance\])$/),
  idioms: IDIOMS,
};
