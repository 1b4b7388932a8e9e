import type { Language, Marker, TestSpan } from "../language.ts";
import { either } from "../source/patterns.ts";
import {
  alwaysTrue,
  argumentsOf,
  callsTo,
  functionsNamed,
  functionTest,
  unquoted,
} from "../source/shapes.ts";
import type { Source } from "../source/source.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };

const COLLECTED = /^(?!(.*\/)?testdata\/)(.*\/)?[^_./][^/]*_test\.go$/;
const SKIP = /\b(?:[tbf]|tb|tt|T\(\))\.Skip(?:f|Now)?$/;
const GINKGO_SKIP = /^(?:[XPF](?:It|Describe|Context|When|Entry)|Skip)$/;

function tests(source: Source, path: string): TestSpan[] {
  if (!COLLECTED.test(path)) return [];
  const functions = functionsNamed(source, /^(?:Test(?!Main$)|Fuzz|Example)(?![a-z])/)
    // `TestHelperProcess` is how tests of `os/exec` start a child. It checks nothing.
    .filter((node) => !node.parent && !source.nameOf(node).endsWith("HelperProcess"))
    .map((node) => functionTest(source, node))
    // An example is run only if it says what it prints.
    .filter((test) =>
      !test.name.startsWith("Example") || /\/\/\s*(unordered )?output:/i.test(source.textOf(test))
    );
  const subtests = callsTo(source, /^(?:\w+\.Run|(?:\w+\.)?[XPF]?It)$/).flatMap((call) => {
    const [name, body] = argumentsOf(source, call);
    if (name?.role !== "string" || body?.role !== "function") return [];
    return { name: unquoted(source, name), start: call.start, body: name.end, end: body.end };
  });
  return [...functions, ...subtests];
}

function skips(source: Source): Marker[] {
  const statements = callsTo(source, SKIP).map((call) => (
    { at: call.start, label: SKIP.exec(source.calleeOf(call))![0], isStatement: true }
  ));
  const ginkgo = callsTo(source, GINKGO_SKIP)
    .filter((call) => argumentsOf(source, call)[0]?.role === "string")
    .map((call) => {
      const label = source.calleeOf(call);
      return { at: call.start, label, isFocus: label.startsWith("F") };
    });
  const constraints = source.all("comment").flatMap((comment) => {
    const label = /^\/\/(?:go:build| \+build) .*/.exec(source.textOf(comment))?.[0];
    return label ? { at: comment.start, label, usual: !/\bignore\b/.test(label) } : [];
  });
  return [...statements, ...ginkgo, ...constraints];
}

/** Go: `testing`, with testify and Ginkgo. */
export const GO: Language = {
  name: "Go",
  grammars: { go: "go" },
  query,
  mutants,
  testPaths: /[_-](tests?|spec)\.go$/,
  tests,
  skips,
  assertion: either([
    /\b(?:assert|require)\w*(?:\.(?!New$)\w+)?$/,
    /\b(?:Expect|(?:s|suite)\.(?:Require|Assert|NoError|True|False|(?:Not)?(?:Equal\w*|Nil)))$/,
    /^(?:s|suite)\.(?:Len|Error\w*|Greater\w*|Less\w*|(?:Not)?(?:Contains|Empty|Zero))$/,
  ], ""),
  failure: /\b(?:[tbf]|tb|tt)\.(?:Error|Fatal|Fail)(?:f|Now)?$/,
  commentPragma: either([
    /nolint(?::[\w,-]+|(?=\s*(?:$|\/\/)))/,
    /lint:(?:file-)?ignore \S+/,
    /#nosec\b|revive:disable[\w:-]*|coverage[-:]ignore\b/,
  ], "m"),
  equalToAll: (source) => alwaysTrue(source, /^Equals?$/),
  idioms: {
    asksForTests: either([
      /\btesting\.Testing\(\)/,
      /\bflag\.Lookup\("test\.\w+"\)/,
      /\bos\.Args\b[^\n]{0,60}?"(?:\.test|-test\.)/,
      /\bHasPrefix\((?:a|arg), "-test\./,
    ]),
    onlyOnWindows: /^(?:if\(runtime\.GOOS=="windows"\)|\/\/(?:go:|\+)build(?:!windows|unix))$/,
    stubs: [
      /\b(?<owner>\w+)\.On\(\s*"(?<name>\w+)"/,
      /\b(?<owner>\w+)\.EXPECT\(\)\.(?<name>\w+)\(/,
    ],
  },
};
