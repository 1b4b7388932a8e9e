import type { Language, Marker, TestSpan } from "../language.ts";
import { outermost, type Span } from "../source/lookup.ts";
import { either } from "../source/patterns.ts";
import {
  alwaysTrue,
  annotatedClassEnds,
  functionTest,
  isAnnotated,
  markerIn,
} from "../source/shapes.ts";
import type { Node, Source } from "../source/source.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };

const TEST = /^#\[\s*(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)\b/;
const FOR_TESTS = /^#\[cfg\((?:all\()?test\b/;
/** The last is a `cfg` condition that is never true. */
const SKIP = either([
  /(?<=^#\[\s*)ignore\b|(?<=^#\[\s*)cfg_attr\(.*,\s*ignore\b/,
  /^#!?\[\s*cfg\((?:all\(\s*test\s*,\s*)?(?:any\(\s*\)|false|FALSE)/,
], "s");
/** A condition on a module of tests, or an expected panic. */
const USUAL_SKIP = /^#\[cfg\(all\(\s*test\s*,.*|(?<=^#\[\s*)should_panic\b/s;
const CONDITION = /^#\[cfg\((?!test\)).*/s;

function testFunctions(source: Source): Node[] {
  return source.all("function").filter((node) => node.name && isAnnotated(source, node, TEST));
}

function tests(source: Source): TestSpan[] {
  return testFunctions(source).map((node) => functionTest(source, node, /rstest|test_case/));
}

function skips(source: Source): Marker[] {
  const moduleEnds = annotatedClassEnds(source);
  const onTests = new Set(testFunctions(source).flatMap((node) => source.annotationsOf(node)));
  return source.all("annotation").flatMap((node) => {
    const [sure] = markerIn(source, node, SKIP);
    const conditions = onTests.has(node) ? markerIn(source, node, CONDITION) : [];
    const [found] = sure ? [sure] : [...markerIn(source, node, USUAL_SKIP), ...conditions];
    return found ? { ...found, usual: !sure, covers: moduleEnds.get(node) } : [];
  });
}

function testOnlyParts(source: Source): Span[] {
  const parts = [...source.all("class"), ...source.all("function")].flatMap((node) => {
    const mark = source.annotationsOf(node).find((at) => FOR_TESTS.test(source.codeOf(at)));
    // `mod tests;` only names a file.
    return mark && source.text[node.end - 1] === "}" ? { start: mark.start, end: node.end } : [];
  });
  return outermost(parts.sort((a, b) => a.start - b.start));
}

/** All values of a struct with no fields are rightly equal. */
function equalToAll(source: Source): Node[] {
  const units = source.all("class").filter((node) => /\bstruct \w+;$/.test(source.codeOf(node)));
  const names = new Set(units.map((node) => source.nameOf(node)));
  return alwaysTrue(source, /^eq$/).filter(({ parent }) =>
    !parent || !names.has(source.nameOf(parent))
  );
}

/** Rust: the built-in harness, and attributes such as `tokio::test` and `rstest`. */
export const RUST: Language = {
  name: "Rust",
  grammars: { rs: "rust" },
  query,
  mutants,
  testPaths: /(^|[/_-])tests?\.rs$|[_-]spec\.rs$/,
  holdsTests: (_path, text) => /#\[[^\]]{0,40}(?:test|quickcheck)/.test(text),
  toolingPaths: /(^|\/)build\.rs$/,
  tests,
  skips,
  testOnlyParts,
  hasInlineTests: true,
  assertion: /\b(?:debug_|prop_)?assert\w*!?$/,
  annotationPragma: either([
    /#!?\[\s*(?:cfg_attr\([^\]]{0,300}?,\s*)?(?:allow|expect|coverage)\s*\([^\]]{0,1000}\]/,
    /#!?\[\s*(?:cfg\(not\((?:tarpaulin|coverage)|mutants::skip|no_coverage)[^\]]{0,100}\]/,
  ], ""),
  equalToAll,
  idioms: {
    asksForTests: either([
      /\bcfg!\((?:not\()?test\)/,
      // Imports, modules and types are left out. They are swapped for such things as a fake clock.
      /#\[cfg\(not\(test\)\)\]\s*(?:pub(?:\(\w+\))? )?(?:(?:async )?fn|let|return|if|\{)/,
      /#\[cfg\(test\)\]\s*(?:return|if|\{\s*(?:return|if))\b/,
    ]),
    stubs: [/\b(?<owner>\w+)\s*\.expect_(?<name>\w+)\(\)/],
    onlyOnWindows:
      /^(?:#\[cfg\((?:unix|not\((?:windows|target_os="windows")\))\)\]|cfg_attr\((?:windows|target_os="windows"),ignore)$/,
    embeddedTests: /^[ \t]*\/\/[/!].*\bassert.*/gm,
  },
};
