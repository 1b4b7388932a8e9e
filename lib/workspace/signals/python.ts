import { condition, type Language, type Marker, spans } from "./language.ts";
import type { Masked } from "./mask.ts";

const TEST_NAME = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
const DEFINITION = /^([ \t]*)(?:async[ \t]+)?def[ \t]+(test[\w\x80-\xff]*)/gm;
const SKIP =
  /\b(?:(?:pytest\.)?mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.(?:skip|skipIf|skipUnless|expectedFailure)|self\.skipTest|raise[ \t]+(?:\w+\.)*SkipTest|__test__[ \t]*=[ \t]*False)\b|@(?:skip|skipIf|skipUnless|expectedFailure)\b/g;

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
  });
}

function skips(source: Masked): Marker[] {
  return [...source.code.matchAll(SKIP)].map(({ 0: name, index }) => {
    const when = /(if|unless)$/i.test(name) ? condition(source, index + name.length) : "";
    return { at: index, label: name + when };
  });
}

/** Python: pytest and unittest. */
export const PYTHON: Language = {
  syntax: "python",
  extensions: ["py", "pyi"],
  testName: TEST_NAME,
  holdsTests: (path) => TEST_NAME.test(path) || /(^|\/)(tests?\/|conftest\.py$)/.test(path),
  tests,
  skips,
  assertion:
    /\bassert\b|\b_?(?:assert\w+|expect\w*)\s*\(|\bpytest\.(?:raises|warns|fail)\b|\bself\.fail\s*\(/g,
  pragmaHint: /ignore|noqa|disable|skip-file|nosec|pyright|pyre-|NOSONAR|nosemgrep|no_type_check/i,
  commentPragma:
    /#\s*((?:type|pyright|ty|pyrefly):\s*ignore\b(?:\[[^\]]*\])?|(?:(?:ruff|flake8):\s*)?noqa\b(?::(?:[ ,]*[A-Z]+\d+)+)?|pylint:\s*(?:disable(?:-next)?\s*=\s*[\w-]+(?:\s*,\s*[\w-]+)*|skip-file)|mypy:\s*(?:ignore-errors|disable-error-code.*)|pyright:\s*\w+\s*=\s*false|pyre-(?:ignore|fixme)\b|pytype:\s*disable|nosec\b|nosemgrep\b|NOSONAR\b)/i,
  codePragma: /@(?:typing\.)?no_type_check\b/g,
};
