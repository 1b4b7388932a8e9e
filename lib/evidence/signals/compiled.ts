import { type Language, markers, spans, TEST_FOLDER, type TestSpan } from "./language.ts";
import { closing, type Masked } from "./mask.ts";

/** Spans for functions whose bodies are in braces. */
function braced(code: string, heads: Omit<TestSpan, "end">[]): TestSpan[] {
  return spans(heads, code.length, ({ body }, limit) => {
    const open = code.indexOf("{", body);
    return open < 0 ? limit : closing(code, open, limit);
  });
}

/**
 * The functions that carry a `mark`, each from the end of the item before it, so that its other
 * annotations are inside. `annotation` matches one at the given place; `name` is what follows them.
 */
function annotated(code: string, mark: RegExp, annotation: RegExp, name: RegExp): TestSpan[] {
  const heads: Omit<TestSpan, "end">[] = [];
  let at = 0;
  for (const { index } of code.matchAll(mark)) {
    if (index < at) continue;
    at = index;
    for (annotation.lastIndex = at; annotation.test(code); annotation.lastIndex = at) {
      at = annotation.lastIndex;
      if (code[at] === "(" || code[at] === "[") at = closing(code, at);
    }
    const found = name.exec(code.slice(at, at + 400));
    if (!found) continue;
    let start = index;
    for (let depth = 0; start > 0 && index - start < 4000; start--) {
      const char = code[start - 1]!;
      if (depth === 0 && "{};".includes(char)) break;
      depth += char === ")" ? 1 : char === "(" ? -1 : 0;
    }
    while (code.charCodeAt(start) <= 0x20) start++;
    heads.push({ name: found[1]!, start, body: at + found[0].length });
  }
  return braced(code, heads);
}

const GO_TEST =
  /^func[ \t]+(?:\([^)\n]*\)[ \t]*)?((?:Test(?!Main\b)|Fuzz|Example)(?![a-z])[\w\x80-\xff]*)|\b(?:\w+\.Run|[XPF]?It)\(\s*"( *)"(?=\s*,\s*func\b)/gm;

function goTests({ text, code }: Masked): TestSpan[] {
  const heads = [...code.matchAll(GO_TEST)].map(({ 0: head, 1: name, 2: blank = "", index }) => {
    const body = index + head.length;
    return { name: name ?? text.slice(body - 1 - blank.length, body - 1), start: index, body };
  });
  // An example is run only if it says what it prints.
  return braced(code, heads).filter(({ start, body, end }) =>
    !code.startsWith("func Example", start) ||
    /\/\/\s*(unordered )?output:/i.test(text.slice(body, end))
  );
}

/** Go: `testing`, with testify and Ginkgo. */
export const GO: Language = {
  syntax: "go",
  extensions: ["go"],
  holdsTests: (path) => /(^|\/)[^_./][^/]*_test\.go$/.test(path) && !/(^|\/)testdata\//.test(path),
  tests: goTests,
  skips: ({ text, code, comments }) => [
    ...markers(code, /\b(?:[tbf]|tb|tt|T\(\))\.Skip(?:f|Now)?(?=\()/g),
    ...markers(code, /(?<![\w.])(?:[XPF](?:It|Describe|Context|When|Entry)|Skip)(?=\(\s*")/g),
    ...comments.flatMap(([at, end]) => {
      const label = /^\/\/(?:go:build| \+build) .*/.exec(text.slice(at, end))?.[0];
      return label ? [{ at, label, usual: !/\bignore\b/.test(label) }] : [];
    }),
  ],
  assertion:
    /(?:\bif .{0,200}\{\s*)?\b(?:[tbf]|tb|tt)\.(?:Error|Fatal|Fail)(?:f|Now)?\(|\b(?:assert|require)\w*(?:\.(?!New\b)\w+)?\(|\b(?:Expect|(?:s|suite)\.(?:Require|Assert|NoError|True|False|(?:Not)?(?:Equal\w*|Nil)))\(|\b(?:s|suite)\.(?:(?:Len|(?:Not)?Contains|Error\w+|Greater\w*|Less\w*)\((?=.*,)|(?:Error|(?:Not)?(?:Empty|Zero))\((?!\)))/g,
  pragmaHint: /nolint|lint:|nosec|revive:|NOSONAR|nosemgrep/,
  commentPragma:
    /^\/[/*]\s*(nolint(?::[\w,-]+|(?=\s*(?:$|\/\/)))|lint:(?:file-)?ignore \S+|#nosec\b|revive:disable[\w:-]*|NOSONAR\b|nosemgrep\b)/,
};

const RUST_TEST = /#\[\s*(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)\b/g;

/** A condition on a module of tests, or on one test. */
const RUST_CONDITION =
  /#\[cfg\((?!(?:all\(\s*test\s*,\s*)?(?:any\(\s*\)|false|FALSE))(?:all\(\s*test\s*,[^\]]{0,300}\]|(?!test\))(?:[^\]]{0,300}\](?=\s*#\[test\])|(?<=#\[test\]\s{1,40}#\[cfg\()[^\]]{0,300}\]))/g;

/** Rust: the built-in harness, and attributes such as `tokio::test` and `rstest`. */
export const RUST: Language = {
  syntax: "rust",
  extensions: ["rs"],
  holdsTests: (path, text) => TEST_FOLDER.test(path) || text.includes("test"),
  tests: ({ code }) => annotated(code, RUST_TEST, /\s*#(?=\[)/y, /^[\w\s()]*?\bfn\s+([^\s(<]+)/),
  skips: ({ code }) => [
    ...markers(code, /ignore\b(?<=#\[\s*ignore)|cfg_attr\([^\]]{0,300},\s*ignore\b/g),
    ...markers(code, /#!?\[\s*cfg\((?:all\(\s*test\s*,\s*)?(?:any\(\s*\)|false|FALSE)/g),
    ...markers(code, RUST_CONDITION, true),
    ...markers(code, /should_panic\b(?<=#\[\s*should_panic)/g, true),
  ],
  assertion: /\b(?:debug_|prop_)?assert\w*!?\s*[([{]/g,
  testCodeStart(path, code) {
    const start = TEST_FOLDER.test(path)
      ? 0
      : code.search(/#\[cfg\(test\)\]\s*(pub\s+)?mod \w+\s*\{/);
    return start < 0 ? code.length : start;
  },
  pragmaHint: /allow|expect/,
  codePragma: /#!?\[\s*(?:cfg_attr\([^\]]{0,300}?,\s*)?(?:allow|expect)\s*\([^\]]{0,1000}\]/g,
};

const JAVA_TEST = /@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/g;

function javaTests({ code }: Masked): TestSpan[] {
  if (!/\bextends\s+TestCase\b/.test(code)) {
    return annotated(
      code,
      JAVA_TEST,
      /\s*@[\w.]+[ \t]*/y,
      /^[^(){};=]*?([\w$\x80-\xff]+)\s*(?=\()/,
    );
  }
  const heads = [...code.matchAll(/\bpublic\s+void\s+(test\w*)/g)]
    .map(({ 0: head, 1: name = "", index }) => ({ name, start: index, body: index + head.length }));
  return braced(code, heads);
}

/** Java: JUnit 3 to 5 and TestNG, with AssertJ and Mockito. */
export const JAVA: Language = {
  syntax: "java",
  extensions: ["java"],
  holdsTests: (path, text) =>
    TEST_FOLDER.test(path) || /(Tests?|IT)\.java$/.test(path) ||
    ["@Test", "org.junit", "org.testng"].some((word) => text.includes(word)),
  tests: javaTests,
  skips: ({ code }) =>
    markers(
      code,
      /@(?:\w+\.)*(?:Ignore\b|Disabled\b|(?:Dis|En)abled(?:If|On|For|In)\w*(?:\([^)]*\))?)|\benabled(?<=@Test\s*\([^)]{0,200})\s*=\s*false|\bassume(?:True|False|That)\s*\([^;]{0,300}|\bnew\s+SkipException\b|\bprivate(?<=@Test\s{1,40}private)/g,
    ),
  assertion:
    /\b(?:assert\w*|(?<!\.)verify\w+|verify(?:No\w+|Complete|Error\w*)?|fail)\s*\(|\bassert\s|\.(?:andExpect|should)\s*\(/g,
  pragmaHint: /Suppress|NOSONAR|NOPMD|CHECKSTYLE|noinspection|nosemgrep/,
  commentPragma:
    /^\/[/*]\s*(NOSONAR\b|NOPMD\b|CHECKSTYLE[:. ]\s?OFF\b|SUPPRESS CHECKSTYLE\b|noinspection \w+|nosemgrep\b)/,
  codePragma: /@(?:\w+\.)*Suppress(?:Warnings|FBWarnings|Lint)\b(?:\s*\([^)]*\))?/g,
};
