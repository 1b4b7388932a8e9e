import { condition, type Language, type Marker, markers, spans } from "./language.ts";
import type { Masked } from "./mask.ts";

const TEST_NAME = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
/** Named as unittest collects, but as likely about testimonials. */
const DOUBTFUL_NAME = /(^|\/)test(?!s?\.py|_)[^/]*$/;
const DEFINITION = /^([ \t]*)(?:async[ \t]+)?def[ \t]+(test[\w\x80-\xff]*)/gm;
const SKIP =
  /\b(?:(?:pytest\.)?mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.(?:skip|skipIf|skipUnless|expectedFailure)|self\.skipTest|raise[ \t]+(?:\w+\.)*SkipTest|__test__[ \t]*=[ \t]*False)\b|@(?:skip|skipIf|skipUnless|expectedFailure)\b/g;
const IMPORTS_SKIP = /^from pytest import\b[\s\w,(]{0,200}?\b(?:skip|xfail)\b/m;
/** A test, or a line that starts a new scope for indented ones. */
const SCOPED =
  /^([ \t]*)(?:(?:async[ \t]+)?def[ \t]+(test[\w\x80-\xff]*)|(?:class|def|else|elif|except)\b(?<!^[ \t]+def))/gm;

function lineBefore(code: string, start: number): number {
  return start < 2 ? 0 : code.lastIndexOf("\n", start - 2) + 1;
}

/** The start of the decorators above the line at `start`, which may each span lines. */
function decoratorsStart(code: string, start: number, indent: number): number {
  for (let at = start, lines = 0; at > 0 && lines < 200; lines++) {
    const end = at;
    at = lineBefore(code, at);
    const line = code.slice(at, end);
    const depth = line.search(/\S/);
    if (depth === indent && line[depth] === "@") [start, lines] = [at, 0];
    else if (depth >= 0 && depth <= indent && !/[)\]}]/.test(line[depth]!)) break;
  }
  return start;
}

function tests({ code }: Masked): ReturnType<Language["tests"]> {
  const found = [...code.matchAll(DEFINITION)];
  const heads = found.map(({ 0: head, 1: indent = "", 2: name = "", index }) => (
    { name, start: decoratorsStart(code, index, indent.length), body: index + head.length }
  ));
  return spans(heads, code.length, ({ body }, limit, at) => {
    const dedent = new RegExp(String.raw`\n[ \t]{0,${found[at]![1]!.length}}[^\s)\]}]`);
    const length = code.slice(body, limit).search(dedent);
    return length < 0 ? limit : body + length;
  }).filter(({ start, body }) => !/@[\w.]*fixture\b/.test(code.slice(start, body)));
}

/** A test that has the name of an earlier one in its class or module, which then never runs. */
function shadowing(code: string): Marker[] {
  const seen = new Set<string>();
  let scope = 0;
  return [...code.matchAll(SCOPED)].flatMap(({ 1: indent, 2: name, index }) => {
    if (!name) scope++;
    const key = `${indent && scope} ${indent} ${name}`;
    const repeated = name && seen.has(key);
    seen.add(key);
    return repeated ? [{ at: index + indent!.length, label: `a second def ${name}` }] : [];
  });
}

function skips(source: Masked): Marker[] {
  const { code } = source;
  const imported = IMPORTS_SKIP.test(code) ? markers(code, /(?<![\w.@])(?:skip|xfail)(?=\()/g) : [];
  const written = [...code.matchAll(SKIP)].map(({ 0: name, index }) => {
    const when = /(if|unless)$/i.test(name) ? condition(source, index + name.length) : "";
    return { at: index, label: name + when };
  });
  return [...written, ...imported, ...shadowing(code)];
}

/** Python: pytest and unittest. */
export const PYTHON: Language = {
  syntax: "python",
  extensions: ["py", "pyi"],
  testName: TEST_NAME,
  holdsTests: (path, text) =>
    TEST_NAME.test(path) && (!DOUBTFUL_NAME.test(path) || /assert|unittest|pytest/.test(text)) ||
    /(^|\/)(tests?\/|conftest\.py$)/.test(path),
  tests,
  skips,
  assertion:
    /\bassert\b|\b_?(?:assert\w+|expect(?![a-z])\w*)\s*\(|\b(?:pytest\.(?:raises|warns|fail)\b|(?<=with )(?:raises|warns)\b)|\bself\.fail\s*\(/g,
  pragmaHint: /ignore|noqa|disable|skip-file|nosec|pyright|pyre-|NOSONAR|nosemgrep|no_type_check/i,
  commentPragma:
    /#\s*((?:type|pyright|ty|pyrefly):\s*ignore\b(?:\[[^\]]*\])?|(?:(?:ruff|flake8):\s*)?noqa\b(?::(?:[ ,]*[A-Z]+\d+)+)?|pylint:\s*(?:disable(?:-next)?\s*=\s*[\w-]+(?:\s*,\s*[\w-]+)*|skip-file)|mypy:\s*(?:ignore-errors|disable-error-code.*)|pyright:\s*\w+\s*=\s*false|pyre-(?:ignore|fixme)\b|pytype:\s*disable|nosec\b|nosemgrep\b|NOSONAR\b)/i,
  codePragma: /@(?:typing\.)?no_type_check\b/g,
};
