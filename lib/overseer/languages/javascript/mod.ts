import { condition, either, type Language, type Marker, markers, spans } from "../language.ts";
import { TEST_FOLDER, type TestSpan } from "../language.ts";
import { closing, closingWithin, enclosing } from "../source/blocks.ts";
import { oncePer } from "../source/lookup.ts";
import { type Masked, textBefore } from "../source/mask.ts";

const TEST_NAME =
  /(^|[/._-])(tests?|spec|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)(__tests__\/|test[-_][^/]*$)/;

const NOT_A_MEMBER = String.raw`(?<![\w$.#])`;
const SKIP = "skip|only|todo|ignore|fixme|fail|fails|failing|skipIf|runIf|todoIf";
const TEST = String.raw`Deno\.test|t\.step|t\.test|[xf]?it|x?test|x?specify`;
const GROUP = "[xf]?describe|x?context|suite";
const MODIFIER = String.raw`\s*\.\s*(?:${SKIP}|each|for|concurrent|sequential|serial|describe)\b`;

const SKIP_MEMBER = new RegExp(String.raw`\.\s*(?:${SKIP})\b`, "g");
const SKIP_PREFIX =
  /(?<![\w$.#])(?:x(?:it|test|specify|describe|context)|fit|fdescribe)\b(?=\s*(?:\(\s*["'`]|\.each))/g;
/** Jasmine's `pending()`, and Vitest's `skip()` once it is taken from the test's context. */
const SKIP_CALL = /\b(?:pending(?=\(\s*["'`)])|skip(?=\())(?<=(?:[{};]|\)\s)\s*\w+)/g;
const TAKES_SKIP = /\(\s*\{[^{}()]{0,200}\bskip\b[^{}()]{0,200}\}\s*\)\s*=>/;
const SKIP_OPTION =
  /\b(?:skip|only|ignore|todo)\s*(?::(?!\s*(?:false|undefined)\s*[,}])[^,}\n]*|(?=[,}]))/g;
const CONTEXT = /(?<![\w$.#])(?:t|ctx|context|this|testInfo)$/;
/** The arguments of a test: a name and a function. With them, `anything.skip` is a skip. */
const TEST_ARGUMENTS = /^\(\s*["'`] *["'`]\s*,\s*(?:async\b|function\b|(?:\w+|\([^()]*\))\s*=>)/;
/** Modifiers whose own arguments come before the test's. */
const CURRIED = /each|for|If/;
const COMPUTED_NAME = /^[\w$.]+(?=\s*,\s*(?:async\b|function\b|[({]|\w+\s*=>))/;
const NAME_PROPERTY = /\bname\s*:\s*["'`]|\bfunction\s+(\w+)/;

/** A file's own name for `test`: a suite of uvu, an extended test, or a renamed import. */
const ALIAS = either([
  /\b(?:const|let|var) (\w+) = (?:(?:\w+\.)?suite|(?:test|it|base)\.extend)\s*[(<]/,
  /[{,]\s*(?:test|it) as (\w+)/,
]);
const ALIAS_HINT = /suite|\.extend|(?:test|it) as /;

const ASSERTION = either([
  String.raw`${NOT_A_MEMBER}(?:${
    either([
      /(?:assert\w*|expect(?![a-z])\w*)(?:\.\w+)*/,
      /t\.(?:assert[\w.]*|is|not|ok|true|false|truthy|falsy|equal|same|like|deepEqual)/,
      /t\.(?:throws\w*|regex|snapshot)/,
      /fc\.assert|(?:deepS|s)trictEqual|deepEqual/,
    ]).source
  })\s*[(<]`,
  /\.(?:should[.(]|expect\()/,
]);

const RULES = String.raw`(?:[ \t]+(?!--)[\w@/-]+,?)*`;
const PRAGMA = either([
  /@ts-(?:ignore|expect-error|nocheck)\b/,
  String.raw`(?:es|ox)lint-disable(?:-next-line|-line)?(?![\w-])${RULES}`,
  String.raw`(?:deno-lint-ignore(?:-file)?|biome-ignore(?:-all|-start)?(?= lint))(?![\w-])${RULES}`,
  /eslint\s+[\w@/"-]+\s*:\s*\[?["']?(?:off|0)\b/,
  /tslint:disable[\w:-]*|\$Flow(?:FixMe|ExpectedError)|NOSONAR\b|nosemgrep\b/,
]);

/** How one file calls its tests. */
interface Dialect {
  /** What may be a call of a test, with the function in group 1 and its modifiers in group 2. */
  testCall: RegExp;
  /** Text that ends in the name of a test or group function. */
  callee: RegExp;
  aliases: Set<string>;
}

function dialect(aliases: Set<string>): Dialect {
  const test = aliases.size > 0 ? `${TEST}|[A-Za-z_$][\\w$]*` : TEST;
  const call = String.raw`(${test})((?:${MODIFIER})*)(?:<[^()]{1,200}>)?\s*[(\x60]`;
  return {
    testCall: new RegExp(NOT_A_MEMBER + call, "g"),
    callee: new RegExp(String.raw`${NOT_A_MEMBER}(${test}|${GROUP})(?:${MODIFIER})*\s*$`),
    aliases,
  };
}

const PLAIN_DIALECT = dialect(new Set());
const IS_TEST = new RegExp(`^(?:${TEST})$`);
const IS_GROUP = new RegExp(`^(?:${GROUP})$`);

const dialectOf = oncePer(({ code }: Masked): Dialect => {
  if (!ALIAS_HINT.test(code)) return PLAIN_DIALECT;
  const aliases = new Set([...code.matchAll(ALIAS)].map((found) => (found[1] ?? found[2])!));
  return aliases.size > 0 ? dialect(aliases) : PLAIN_DIALECT;
});

/** The test or group function, with its modifiers, whose name ends at `at`. */
function calleeBefore(source: Masked, at: number): string | undefined {
  const { callee, aliases } = dialectOf(source);
  const [written, name = ""] = callee.exec(textBefore(source.code, at)) ?? [];
  return IS_TEST.test(name) || IS_GROUP.test(name) || aliases.has(name) ? written : undefined;
}

/** The `(` of the test's own arguments, given the last character of its call's head. */
function argumentsOf(source: Masked, last: number, modifiers: string): number {
  const { code } = source;
  if (!CURRIED.test(modifiers)) return code[last] === "(" ? last : -1;
  const after = code[last] === "(" ? closing(source, last) : code.indexOf("`", last + 1) + 1;
  const gap = after > last && /^[\s.\w]*\(/.exec(code.slice(after, after + 40));
  return gap ? after + gap[0].length - 1 : -1;
}

/** A test's name and where that ends. A call such as `test.skip()` declares no test. */
function nameOf({ text, code }: Masked, open: number): { name: string; body: number } | undefined {
  let at = open + 1;
  while (code.charCodeAt(at) <= 0x20) at++;
  if (!"\"'`".includes(code[at]!)) {
    const head = code.slice(at, at + 400);
    const [computed] = COMPUTED_NAME.exec(head) ?? [];
    if (computed) return { name: computed, body: at + computed.length };
    if (!/^(?:\{|async\b|function\b)/.test(head)) return undefined;
    const named = NAME_PROPERTY.exec(code.slice(at, closingWithin(code, open, at + head.length)));
    if (!named) return undefined;
    at += named.index + named[0].length;
    if (named[1]) return { name: named[1], body: at };
    at--;
  }
  const end = code.indexOf(code[at]!, at + 1);
  return end < 0 ? undefined : { name: text.slice(at + 1, end), body: end + 1 };
}

function tests(source: Masked): TestSpan[] {
  const { code } = source;
  const { testCall, aliases } = dialectOf(source);
  const heads = [];
  for (const { 0: call, 1: callee = "", 2: modifiers = "", index } of code.matchAll(testCall)) {
    if (!IS_TEST.test(callee) && !aliases.has(callee)) continue;
    if (modifiers.includes("describe")) continue;
    const open = argumentsOf(source, index + call.length - 1, modifiers);
    const named = open < 0 ? undefined : nameOf(source, open);
    if (named) heads.push({ name: named.name, start: index, body: named.body, open });
  }
  return spans(heads, code.length, ({ open }, limit) => closingWithin(code, open, limit));
}

/** `it.skip`, `describe.only`, `t.skip()` and their kin. */
function skipMembers(source: Masked): Marker[] {
  const { code } = source;
  const found = [];
  for (const { 0: member, index } of code.matchAll(SKIP_MEMBER)) {
    const end = index + member.length;
    const before = textBefore(code, index);
    let owner = calleeBefore(source, index);
    if (code[end] === "(" && /skip|todo|fixme/.test(member)) owner ??= CONTEXT.exec(before)?.[0];
    if (/skip|only/.test(member) && TEST_ARGUMENTS.test(code.slice(end, end + 400))) {
      owner ??= /[\w$]+$/.exec(before)?.[0];
    }
    if (!owner) continue;
    const when = member.endsWith("If") ? condition(source, end) : "";
    found.push({ at: index, label: owner + member + when });
  }
  return found;
}

/** `{ skip: true }` and its kin, as an argument of a test or a group. */
function skipOptions(source: Masked): Marker[] {
  const { code, text } = source;
  const found = [];
  for (const { 0: option, index } of code.matchAll(SKIP_OPTION)) {
    if (!/[{,]\s*$/.test(textBefore(code, index))) continue;
    const object = enclosing(source, index);
    const call = code[object] === "{" ? enclosing(source, object) : -1;
    const isArgument = code[call] === "(" && /[(,]\s*$/.test(textBefore(code, object));
    const callee = isArgument && calleeBefore(source, call);
    if (!callee) continue;
    const label = text.slice(index, index + option.trimEnd().length);
    const skipsGroup = /describe|context|suite/.test(callee) && !label.startsWith("only");
    found.push({ at: index, label, covers: skipsGroup ? closing(source, call) : undefined });
  }
  return found;
}

/** The end of the group that a marker such as `describe.skip` or `describe.skipIf(x)` skips. */
function skippedGroupEnd(source: Masked, { at, label }: Marker): number | undefined {
  const isGroup = /^(test\.describe|x?describe|x?context|suite)/.test(label);
  const gap = source.code.slice(at, at + 200).indexOf("(");
  if (!isGroup || label.includes("only") || gap < 0) return undefined;
  const end = closing(source, at + gap);
  return source.code[end] === "(" ? closing(source, end) : end;
}

function skips(source: Masked): Marker[] {
  const { code } = source;
  const calls = markers(code, SKIP_CALL);
  const takesSkip = calls.length > 0 && TAKES_SKIP.test(code);
  const named = [...markers(code, SKIP_PREFIX), ...skipMembers(source)];
  for (const marker of named) marker.covers = skippedGroupEnd(source, marker);
  const called = calls.filter(({ label }) => takesSkip || label !== "skip");
  return [...named, ...called, ...skipOptions(source)];
}

/** JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, AVA, uvu, Playwright, Node, Deno, Bun. */
export const JAVASCRIPT: Language = {
  syntax: "javascript",
  extensions: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"],
  testName: TEST_NAME,
  testsOnly: TEST_NAME,
  holdsTests: (path, text) =>
    TEST_NAME.test(path) || TEST_FOLDER.test(path) || text.includes("import.meta.vitest"),
  tests,
  skips,
  assertion: ASSERTION,
  pragmaHint: /@ts-|lint|biome-ignore|\$Flow|NOSONAR|nosemgrep/,
  commentPragma: new RegExp(String.raw`^/[/*][/*\s]*(${PRAGMA.source})`),
};
