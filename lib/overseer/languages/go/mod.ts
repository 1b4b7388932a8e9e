import { braced, either, type Language, type Marker, markers, type TestSpan } from "../language.ts";
import type { Masked } from "../source/mask.ts";

const TEST = either([
  /^func[ \t]+(?:\([^)\n]*\)[ \t]*)?((?:Test(?!Main\b)|Fuzz|Example)(?![a-z])[\w\x80-\xff]*)/,
  /\b(?:\w+\.Run|[XPF]?It)\(\s*"( *)"(?=\s*,\s*func\b)/,
], "gm");

const SKIP = either([
  /\b(?:[tbf]|tb|tt|T\(\))\.Skip(?:f|Now)?(?=\()/,
  /(?<![\w.])(?:[XPF](?:It|Describe|Context|When|Entry)|Skip)(?=\(\s*")/,
]);

const ASSERTION = either([
  /(?:\bif .{0,200}\{\s*)?\b(?:[tbf]|tb|tt)\.(?:Error|Fatal|Fail)(?:f|Now)?\(/,
  /\b(?:assert|require)\w*(?:\.(?!New\b)\w+)?\(/,
  /\b(?:Expect|(?:s|suite)\.(?:Require|Assert|NoError|True|False|(?:Not)?(?:Equal\w*|Nil)))\(/,
  // Any type may have methods of these names, but only a suite's take such arguments.
  /\b(?:s|suite)\.(?:Len|(?:Not)?Contains|Error\w+|Greater\w*|Less\w*)\((?=.{0,300},)/,
  /\b(?:s|suite)\.(?:Error|(?:Not)?(?:Empty|Zero))\((?!\))/,
]);

const PRAGMA = either([
  /nolint(?::[\w,-]+|(?=\s*(?:$|\/\/)))/,
  /lint:(?:file-)?ignore \S+/,
  /#nosec\b|revive:disable[\w:-]*|NOSONAR\b|nosemgrep\b/,
]);

function tests({ text, code }: Masked): TestSpan[] {
  const heads = [...code.matchAll(TEST)].map(({ 0: head, 1: name, 2: masked = "", index }) => {
    const body = index + head.length;
    return { name: name ?? text.slice(body - 1 - masked.length, body - 1), start: index, body };
  });
  // An example is run only if it says what it prints.
  return braced(code, heads).filter(({ start, body, end }) =>
    !code.startsWith("func Example", start) ||
    /\/\/\s*(unordered )?output:/i.test(text.slice(body, end))
  );
}

function buildConstraints({ text, comments }: Masked): Marker[] {
  return comments.flatMap(({ start, end }) => {
    const label = /^\/\/(?:go:build| \+build) .*/.exec(text.slice(start, end))?.[0];
    return label ? [{ at: start, label, usual: !/\bignore\b/.test(label) }] : [];
  });
}

/** Go: `testing`, with testify and Ginkgo. */
export const GO: Language = {
  syntax: "go",
  extensions: ["go"],
  holdsTests: (path) => /(^|\/)[^_./][^/]*_test\.go$/.test(path) && !/(^|\/)testdata\//.test(path),
  testsOnly: /_test\.go$/,
  tests,
  skips: (source) => [...markers(source.code, SKIP), ...buildConstraints(source)],
  assertion: ASSERTION,
  pragmaHint: /nolint|lint:|nosec|revive:|NOSONAR|nosemgrep/,
  commentPragma: new RegExp(String.raw`^/[/*]\s*(${PRAGMA.source})`),
};
