import { condition, either, type Language, type Marker, markers, spans } from "../language.ts";
import type { TestSpan } from "../language.ts";
import { dedent } from "../source/blocks.ts";
import { type Masked, textBefore } from "../source/mask.ts";

const TEST_NAME = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
/** unittest collects a file of such a name, but it is as likely about testimonials. */
const DOUBTFUL_NAME = /(^|\/)test(?!s?\.py|_)[^/]*$/;
const DEFINITION = /^([ \t]*)(?:async[ \t]+)?def[ \t]+(test[\w\x80-\xff]*)/gm;
/** A test, or a line that starts a new scope for indented ones. */
const SCOPED = either([
  DEFINITION,
  /^[ \t]*(?:class|def|else|elif|except)\b(?<!^[ \t]+def)/,
], "gm");

const SKIP = either([
  /\b(?:pytest\.)?mark\.(?:skip|skipif|xfail)\b/,
  /\bpytest\.(?:skip|xfail|importorskip)\b/,
  /(?:\bunittest\.|@)(?:skip|skipIf|skipUnless|expectedFailure)\b/,
  /\b(?:self\.skipTest|raise[ \t]+(?:\w+\.)*SkipTest|__test__[ \t]*=[ \t]*False)\b/,
]);
const IMPORTS_SKIP = /^from pytest import\b[\s\w,(]{0,200}?\b(?:skip|xfail)\b/m;
const IMPORTED_SKIP = /(?<![\w.@])(?:skip|xfail)(?=\()/g;

const ASSERTION = either([
  /\bassert\b/,
  /\b_?(?:assert\w+|expect(?![a-z])\w*)\s*\(/,
  /\b(?:pytest\.(?:raises|warns|fail)|(?<=with )(?:raises|warns))\b/,
  /\bself\.fail\s*\(/,
]);

const RULE_LIST = String.raw`(?: ?\[[^\]]{0,500}\])?`;
const PRAGMA = either([
  String.raw`(?:type|(?:based)?pyright|ty|pyrefly|zuban):\s*ignore(?:-errors)?\b${RULE_LIST}`,
  String.raw`ruff:\s*(?:ignore|file-ignore|disable)\b${RULE_LIST}`,
  /(?:(?:ruff|flake8):\s*)?noqa\b(?::(?:[ ,]*[A-Z]+\d+)+)?/,
  /pylint:\s*(?:disable(?:-next)?\s*=\s*[\w-]+(?:\s*,\s*[\w-]+)*|skip-file|disable-all)/,
  /mypy:\s*(?:ignore[-_]|disable[-_]|allow[-_]|no[-_]|[\w-]+\s*=\s*false).*/,
  /pyright:\s*(?:\w+\s*=\s*(?:false|none|information|hint|warning)|basic\s*$)/,
  /pyre-(?:ignore|fixme|unsafe)\b|pytype:\s*(?:disable|skip-file)/,
  /lint-(?:ignore|fixme)\b|ast-grep-ignore\b|skipcq\b|nosec\b|nosemgrep\b|NOSONAR\b/,
]);

function lineBefore(code: string, start: number): number {
  return start < 2 ? 0 : code.lastIndexOf("\n", start - 2) + 1;
}

/** The start of the decorators above the line at `line`, which may each span lines. */
function decoratorsStart(code: string, line: number, indent: number, earliest: number): number {
  let start = line;
  for (let end = line; end > earliest;) {
    const at = lineBefore(code, end);
    const text = code.slice(at, end);
    const depth = text.search(/\S/);
    const isOwnStatement = depth >= 0 && depth <= indent && !/[)\]}]/.test(text[depth]!);
    if (depth === indent && text[depth] === "@") start = at;
    else if (isOwnStatement) break;
    end = at;
  }
  return start;
}

function tests({ code }: Masked): TestSpan[] {
  let previous = 0;
  const heads = [...code.matchAll(DEFINITION)].map((found) => {
    const { 0: head, 1: { length: indent } = "", 2: name = "", index } = found;
    const start = decoratorsStart(code, index, indent, previous);
    previous = index + head.length;
    return { name, start, body: previous, indent };
  });
  const all = spans(
    heads,
    code.length,
    ({ body, indent }, limit) => body + dedent(code.slice(body, limit), 0, indent),
  );
  return all.filter(({ start, body }) => !/@[\w.]*fixture\b/.test(code.slice(start, body)));
}

/** A test that has the name of an earlier one in its class or module, which then never runs. */
function shadowing(code: string): Marker[] {
  const seen = new Set<string>();
  const found = [];
  let scope = 0;
  for (const { 1: indent = "", 2: name, index } of code.matchAll(SCOPED)) {
    if (!name) {
      scope++;
      continue;
    }
    const key = `${indent && scope} ${indent} ${name}`;
    if (seen.has(key)) found.push({ at: index + indent.length, label: `a second def ${name}` });
    seen.add(key);
  }
  return found;
}

/** A skip that is given a name, as in `posix_only = mark.skipif(...)`, counts where it is used. */
function throughAliases(code: string, skips: Marker[]): Marker[] {
  const aliases = new Map<string, Marker>();
  for (const skip of skips) {
    const name = /\n(\w+) = $/.exec(textBefore(code, skip.at))?.[1];
    if (name && name !== "pytestmark" && !skip.label.includes("import")) aliases.set(name, skip);
  }
  if (aliases.size === 0) return skips;
  const used = new Set<Marker>();
  const uses = [];
  for (const { 0: name, index } of code.matchAll(/\b\w+\b(?! = )/g)) {
    const skip = aliases.get(name);
    if (!skip) continue;
    used.add(skip);
    uses.push({ at: index, label: skip.label });
  }
  return [...skips.filter((skip) => !used.has(skip)), ...uses];
}

function skips(source: Masked): Marker[] {
  const { code } = source;
  const imported = IMPORTS_SKIP.test(code) ? markers(code, IMPORTED_SKIP) : [];
  const written = [...code.matchAll(SKIP)].map(({ 0: name, index }) => {
    const when = /(if|unless)$/i.test(name) ? condition(source, index + name.length) : "";
    return { at: index, label: name + when };
  });
  return [...throughAliases(code, written), ...imported, ...shadowing(code)];
}

function decoratedClassEnd({ code }: Masked, at: number): number | undefined {
  if (!/(^|\n)[ \t]*@[\w.]*$/.test(textBefore(code, at + 1))) return undefined;
  const next = /\n([ \t]*)(class|def|async)\b/.exec(code.slice(at, at + 1000));
  return next?.[2] === "class" ? dedent(code, at + next.index + 1, next[1]!.length) : undefined;
}

/** Python: pytest and unittest. */
export const PYTHON: Language = {
  syntax: "python",
  extensions: ["py", "pyi"],
  testName: TEST_NAME,
  testsOnly: /(^|\/)(tests?|test_[^/]*|[^/]*_tests?|conftest)\.py$/,
  holdsTests(path, text) {
    if (/(^|\/)(tests?\/|conftest\.py$)/.test(path)) return true;
    if (!TEST_NAME.test(path)) return false;
    return !DOUBTFUL_NAME.test(path) || /assert|unittest|pytest/.test(text);
  },
  tests,
  skips,
  groupEnd: decoratedClassEnd,
  assertion: ASSERTION,
  pragmaHint:
    /ignore|noqa|disable|skip-file|skipcq|nosec|mypy:|pyright|pyre-|fixme|NOSONAR|nosemgrep|no_type_check/i,
  commentPragma: new RegExp(String.raw`#\s*(${PRAGMA.source})`, "i"),
  codePragma: /@(?:typing\.)?no_type_check\b/g,
};
