import { condition, type Language, type Marker, markers, spans, TEST_FOLDER } from "./language.ts";
import { closing, type Masked, opening } from "./mask.ts";

const TEST_NAME =
  /(^|[/._-])(tests?|spec|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)(__tests__\/|test[-_][^/]*$)/;

const NOT_A_MEMBER = String.raw`(?<![\w$.#])`;
const SKIP = "skip|only|todo|ignore|fixme|fail|fails|failing|skipIf|runIf|todoIf";
const TEST = String.raw`Deno\.test|t\.step|t\.test|[xf]?it|x?test|x?specify`;
const GROUP = "[xf]?describe|x?context|suite";
const MODIFIER = String.raw`\s*\.\s*(?:${SKIP}|each|for|concurrent|sequential|serial|describe)\b`;

const TEST_CALL = new RegExp(
  String.raw`${NOT_A_MEMBER}(?:${TEST})((?:${MODIFIER})*)(?:<[^()]{1,200}>)?\s*[(\x60]`,
  "g",
);
const CALLEE = new RegExp(String.raw`${NOT_A_MEMBER}(?:${TEST}|${GROUP})(?:${MODIFIER})*\s*$`);
const SKIP_MEMBER = new RegExp(String.raw`\.\s*(?:${SKIP})\b`, "g");
const SKIP_PREFIX =
  /(?<![\w$.#])(?:x(?:it|test|specify|describe|context)|fit|fdescribe)\b(?=\s*(?:\(\s*["'`]|\.each))/g;
/** Jasmine's `pending()`, and Vitest's `skip()` once it is taken from the test's context. */
const SKIP_CALL = /\b(?:pending(?=\(\s*["'`)])|skip(?=\())(?<=(?:[{};]|\)\s)\s*\w+)/g;
const TAKES_SKIP = /\(\s*\{[^{}()]{0,200}\bskip\b[^{}()]{0,200}\}\s*\)\s*=>/;
const SKIP_OPTION =
  /\b(?:skip|only|ignore|todo)\s*(?::(?!\s*(?:false|undefined)\s*[,}])[^,}\n]*|(?=[,}]))/g;
const CONTEXT = /(?<![\w$.#])(?:t|ctx|context|this|testInfo)$/;
/** Modifiers whose own arguments come before the test's. */
const CURRIED = /each|for|If/;
const NAME_PROPERTY = /\bname\s*:\s*["'`]|\bfunction\s+(\w+)/;

/** The `(` of the test's own arguments, given the end of what {@link TEST_CALL} matched. */
function argumentsOf({ code }: Masked, last: number, modifiers: string): number {
  if (!modifiers || !CURRIED.test(modifiers)) return code[last] === "(" ? last : -1;
  const after = code[last] === "(" ? closing(code, last) : code.indexOf("`", last + 1) + 1;
  const gap = /^[\s.\w]*\(/.exec(code.slice(after, after + 40));
  return gap ? after + gap[0].length - 1 : -1;
}

/** A test's name and where it ends; nothing for a call such as `test.skip()` that declares none. */
function nameOf({ text, code }: Masked, open: number): [string, number] | undefined {
  let at = open + 1;
  while (code.charCodeAt(at) <= 0x20) at++;
  if (!"\"'`".includes(code[at]!)) {
    const head = code.slice(at, at + 400);
    const computed = /^[\w$.]+(?=\s*,\s*(?:async\b|function\b|[({]|\w+\s*=>))/.exec(head);
    if (computed) return [computed[0], at + computed[0].length];
    const named = /^(?:\{|async\b|function\b)/.test(head) &&
      NAME_PROPERTY.exec(head.slice(0, closing(code, open, at + head.length) - at));
    if (!named) return undefined;
    if (named[1]) return [named[1], at + named.index + named[0].length];
    at += named.index + named[0].length - 1;
  }
  const end = code.indexOf(code[at]!, at + 1);
  return end < 0 ? undefined : [text.slice(at + 1, end), end + 1];
}

function tests(source: Masked): ReturnType<Language["tests"]> {
  const heads = [];
  const opens: number[] = [];
  for (const { 0: call, 1: modifiers = "", index } of source.code.matchAll(TEST_CALL)) {
    if (modifiers.includes("describe")) continue;
    const open = argumentsOf(source, index + call.length - 1, modifiers);
    const named = open < 0 ? undefined : nameOf(source, open);
    if (!named) continue;
    heads.push({ name: named[0], start: index, body: named[1] });
    opens.push(open);
  }
  return spans(
    heads,
    source.code.length,
    (_, limit, at) => closing(source.code, opens[at]!, limit),
  );
}

function before(code: string, at: number): string {
  return code.slice(Math.max(at - 80, 0), at);
}

function skips(source: Masked): Marker[] {
  const { code } = source;
  const calls = markers(code, SKIP_CALL);
  const takesSkip = calls.length > 0 && TAKES_SKIP.test(code);
  const found = [
    ...markers(code, SKIP_PREFIX),
    ...calls.filter(({ label }) => takesSkip || label !== "skip"),
  ];
  for (const { 0: member, index } of code.matchAll(SKIP_MEMBER)) {
    const end = index + member.length;
    const called = code[end] === "(";
    const owner = CALLEE.exec(before(code, index)) ??
      (called && /skip|todo|fixme/.test(member) ? CONTEXT.exec(before(code, index)) : null);
    if (!owner) continue;
    const when = member.endsWith("If") ? condition(source, end) : "";
    found.push({ at: index, label: owner[0] + member + when });
  }
  for (const { 0: option, index } of code.matchAll(SKIP_OPTION)) {
    if (!/[{,]\s*$/.test(before(code, index))) continue;
    const object = opening(code, index);
    const call = code[object] === "{" ? opening(code, object) : -1;
    const isArgument = code[call] === "(" && /[(,]\s*$/.test(before(code, object));
    if (!isArgument || !CALLEE.test(before(code, call))) continue;
    found.push({ at: index, label: source.text.slice(index, index + option.trimEnd().length) });
  }
  for (const marker of found.filter(({ label }) => /^(x?describe|x?context|suite)/.test(label))) {
    if (!marker.label.includes("only")) marker.covers = closing(code, code.indexOf("(", marker.at));
  }
  return found;
}

const RULES = String.raw`(?:[ \t]+(?!--)[\w@/-]+,?)*`;

/** JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, AVA, Playwright, Node, Deno and Bun. */
export const JAVASCRIPT: Language = {
  syntax: "javascript",
  extensions: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"],
  testName: TEST_NAME,
  holdsTests: (path, text) =>
    TEST_NAME.test(path) || TEST_FOLDER.test(path) || text.includes("import.meta.vitest"),
  tests,
  skips,
  assertion:
    /(?<![\w$.#])(?:(?:assert\w*|expect(?![a-z])\w*)(?:\.\w+)*|t\.(?:assert[\w.]*|is|not|ok|true|false|truthy|falsy|equal|same|like|deepEqual|throws\w*|regex|snapshot)|fc\.assert|(?:deepS|s)trictEqual|deepEqual)\s*[(<]|\.(?:should[.(]|expect\()/g,
  pragmaHint: /@ts-|lint|biome-ignore|\$Flow|NOSONAR|nosemgrep/,
  commentPragma: new RegExp(
    String.raw`^/[/*][/*\s]*(@ts-(?:ignore|expect-error|nocheck)\b|` +
      String.raw`(?:(?:es|ox)lint-disable(?:-next-line|-line)?|deno-lint-ignore(?:-file)?|` +
      String.raw`biome-ignore(?:-all|-start)?(?= lint))(?![\w-])${RULES}|` +
      String.raw`eslint\s+[\w@/"-]+\s*:\s*\[?["']?(?:off|0)\b|tslint:disable[\w:-]*|` +
      String.raw`\$Flow(?:FixMe|ExpectedError)|NOSONAR\b|nosemgrep\b)`,
  ),
};
