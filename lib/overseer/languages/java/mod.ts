import { braced, either, type Language, type Marker, markers } from "../language.ts";
import { TEST_FOLDER, type TestSpan } from "../language.ts";
import { endOfNextBlock } from "../source/blocks.ts";
import { oncePer } from "../source/lookup.ts";
import type { Masked } from "../source/mask.ts";
import { annotatedTests } from "../annotated.ts";

const TEST_NAME = /(Tests?|IT)\.java$/;

const TEST_FORM = {
  mark: /@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/g,
  annotation: /\s*@[\w.]+[ \t]*/y,
  name: /^[^(){};=]*?(?<![\w$\x80-\xff])([\w$\x80-\xff]+)\s*(?=\()/,
};

const SKIP = either([
  /@(?:\w+\.)*(?:Ignore|Disabled)\b/,
  /@(?:\w+\.)*(?:Dis|En)abled(?:If|On|For|In)\w*(?:\([^)]{0,500}\))?/,
  /\benabled(?<=@Test\s*\([^)]{0,200})\s*=\s*false/,
  /\bassume(?:True|False|That)\s*\([^;]{0,300}/,
  /\bnew\s+SkipException\b/,
]);

const ASSERTION = either([
  /\b(?:assert\w*|(?<!\.)verify\w+|verify(?:No\w+|Complete|Error\w*)?|fail)\s*\(/,
  /\bassert\s/,
  /\.(?:andExpect|should)\s*\(/,
]);

const tests = oncePer(({ code }: Masked): TestSpan[] => {
  const isJUnit3 = /\bextends\s+TestCase\b/.test(code);
  if (!isJUnit3) return annotatedTests(code, TEST_FORM);
  const heads = [...code.matchAll(/\bpublic\s+void\s+(test\w*)/g)]
    .map(({ 0: head, 1: name = "", index }) => ({ name, start: index, body: index + head.length }));
  return braced(code, heads);
});

/** JUnit passes over a test that is private or static, with no word. */
function hiddenTests(source: Masked): Marker[] {
  return tests(source).flatMap(({ start, body }) => {
    const found = /\b(?:private|static)\b/.exec(source.code.slice(start, body));
    return found ? [{ at: start + found.index, label: found[0] }] : [];
  });
}

/** Java: JUnit 3 to 5 and TestNG, with AssertJ and Mockito. */
export const JAVA: Language = {
  syntax: "java",
  extensions: ["java"],
  holdsTests: (path, text) =>
    TEST_FOLDER.test(path) || TEST_NAME.test(path) ||
    ["@Test", "org.junit", "org.testng"].some((word) => text.includes(word)),
  testsOnly: TEST_NAME,
  tests,
  skips: (source) => [...markers(source.code, SKIP), ...hiddenTests(source)],
  groupEnd(source, at) {
    const isOnClass = /^@[^{};]*\bclass\b/.test(source.code.slice(at, at + 1000));
    return isOnClass ? endOfNextBlock(source, at) : undefined;
  },
  assertion: ASSERTION,
  pragmaHint: /Suppress|NOSONAR|NOPMD|CHECKSTYLE|noinspection|nosemgrep/,
  commentPragma:
    /^\/[/*]\s*(NOSONAR\b|NOPMD\b|CHECKSTYLE[:. ]\s?OFF\b|SUPPRESS CHECKSTYLE\b|noinspection \w+|nosemgrep\b)/,
  codePragma: /@(?:\w+\.)*Suppress(?:Warnings|FBWarnings|Lint)\b(?:\s*\([^)]{0,1000}\))?/g,
};
