import { either, type Language, type Marker, markers, TEST_FOLDER } from "../language.ts";
import { closing } from "../source/blocks.ts";
import type { Span } from "../source/lookup.ts";
import type { Masked } from "../source/mask.ts";
import { annotatedTests } from "../annotated.ts";

const TEST_FORM = {
  mark: /#\[\s*(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)\b/g,
  annotation: /\s*#(?=\[)/y,
  name: /^[\w\s()]*?\bfn\s+([^\s(<]+)/,
};

/** A `cfg` condition that is never true. */
const NEVER = String.raw`(?:all\(\s*test\s*,\s*)?(?:any\(\s*\)|false|FALSE)`;
const REST = String.raw`[^\]]{0,300}\]`;

const SKIP = either([
  /ignore\b(?<=#\[\s*ignore)/,
  /cfg_attr\([^\]]{0,300},\s*ignore\b/,
  String.raw`#!?\[\s*cfg\(${NEVER}`,
]);

/** A condition on a module of tests or on one test, or an expected panic. */
const USUAL_SKIP = either([
  String.raw`#\[cfg\((?!${NEVER})all\(\s*test\s*,${REST}`,
  String.raw`#\[cfg\((?!${NEVER}|test\))${REST}(?=\s*#\[test\])`,
  String.raw`#\[cfg\((?<=#\[test\]\s{1,40}#\[cfg\()(?!${NEVER}|test\))${REST}`,
  /should_panic\b(?<=#\[\s*should_panic)/,
]);

const TEST_MODULE = /#\[cfg\(test\)\]\s*(pub\s+)?mod \w+\s*\{/;
const TEST_ITEM =
  /#\[cfg\((?:all\()?test\b[^{};]{0,300}?\b(?:mod|fn|impl|struct|enum|trait)\b[^{};]{0,300}\{/g;

function skips({ text, code }: Masked): Marker[] {
  // A condition is read as it is written, so that the name of a feature counts.
  const usual = markers(code, USUAL_SKIP, true)
    .map((marker) => ({
      ...marker,
      label: text.slice(marker.at, marker.at + marker.label.length),
    }));
  return [...markers(code, SKIP), ...usual];
}

function testOnlyParts(source: Masked): Span[] {
  const parts: Span[] = [];
  for (const { 0: head, index: start } of source.code.matchAll(TEST_ITEM)) {
    const isNested = start < (parts.at(-1)?.end ?? 0);
    if (!isNested) parts.push({ start, end: closing(source, start + head.length - 1) });
  }
  return parts;
}

/** Rust: the built-in harness, and attributes such as `tokio::test` and `rstest`. */
export const RUST: Language = {
  syntax: "rust",
  extensions: ["rs"],
  holdsTests: (path, text) => TEST_FOLDER.test(path) || text.includes("test"),
  testsOnly: /(^|[/_])tests?\.rs$/,
  tests: ({ code }) => annotatedTests(code, TEST_FORM),
  skips,
  groupEnd(source, at) {
    const head = /^[^{};]*\bmod \w+\s*\{/.exec(source.code.slice(at, at + 400));
    return head ? closing(source, at + head[0].length - 1) : undefined;
  },
  assertion: /\b(?:debug_|prop_)?assert\w*!?\s*[([{]/g,
  testCodeStart(path, code) {
    const start = TEST_FOLDER.test(path) ? 0 : code.search(TEST_MODULE);
    return start < 0 ? code.length : start;
  },
  testOnlyParts,
  pragmaHint: /allow|expect/,
  codePragma: /#!?\[\s*(?:cfg_attr\([^\]]{0,300}?,\s*)?(?:allow|expect)\s*\([^\]]{0,1000}\]/g,
};
