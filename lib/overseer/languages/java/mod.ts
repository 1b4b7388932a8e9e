import type { Language, Marker } from "../language.ts";
import { either } from "../source/patterns.ts";
import {
  alwaysTrue,
  annotatedClassEnds,
  callsTo,
  functionTest,
  isAnnotated,
  markerIn,
} from "../source/shapes.ts";
import type { Node, Source } from "../source/source.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };

const TEST = /^@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;
const SKIP = either([
  /^@(?:\w+\.)*(?:Ignore|Disabled)\b/,
  /^@(?:\w+\.)*(?:Dis|En)abled(?:If|On|For|In).*/,
  /\benabled\s*=\s*false(?<=^@Test\b.*)/,
], "s");

function isTest(source: Source, method: Node): boolean {
  if (!method.name) return false;
  const isJUnit3 = /\bTestCase$/.test(source.codeOf(method.parent?.bases));
  return isAnnotated(source, method, TEST) ||
    (isJUnit3 && /\bpublic\s+void\s+test\w*$/.test(source.codeOf(headOf(method))));
}

function headOf({ start, name }: Node): { start: number; end: number } {
  return { start, end: name!.end };
}

function testMethods(source: Source): Node[] {
  return source.all("function").filter((method) => isTest(source, method));
}

function skips(source: Source): Marker[] {
  const classEnds = annotatedClassEnds(source);
  const annotations = source.all("annotation").flatMap((node) =>
    markerIn(source, node, SKIP).map((marker) => ({ ...marker, covers: classEnds.get(node) }))
  );
  const assumptions = callsTo(source, /\b(?:assume(?:True|False|That)|SkipException)$/)
    .flatMap((call) => markerIn(source, call, /\bassume.{0,300}|^new\s+[\w.]+/s));
  // JUnit passes over a test that is private or static, with no word.
  const hidden = testMethods(source)
    .flatMap((method) => markerIn(source, headOf(method), /\b(?:private|static)\b/));
  return [...annotations, ...assumptions, ...hidden];
}

/** Java: JUnit 3 to 5 and TestNG, with AssertJ and Mockito. */
export const JAVA: Language = {
  name: "Java",
  grammars: { java: "java" },
  query,
  mutants,
  testPaths: /(?:Tests?|[a-z\d](?:IT|Spec))\.java$/,
  holdsTests: (_path, text) => /@Test|org\.junit|org\.testng/.test(text),
  tests: (source) => testMethods(source).map((at) => functionTest(source, at, /ParameterizedTest/)),
  skips,
  assertion:
    /\b(?:assert\w*|verify(?:No\w+|Complete|Error\w*)?)$|^verify\w+$|\.(?:andExpect|should)$/,
  failure: /\bfail$/,
  failureTypes: /\b(?:Throwable|Error|AssertionError)\b/,
  commentPragma: /NOPMD\b|CHECKSTYLE[:. ]\s?OFF\b|SUPPRESS CHECKSTYLE\b|noinspection \w+/,
  annotationPragma: either([
    /@(?:\w+\.)*Suppress(?:Warnings|FBWarnings|Lint)\b(?:\s*\([^)]{0,1000}\))?/,
    // JaCoCo leaves out whatever has an annotation with this word in its name.
    /@(?:\w+\.)*(?:Generated|\w+Generated\w*)\b/,
  ], ""),
  equalToAll: (source) => alwaysTrue(source, /^equals$/),
  idioms: {
    asksForTests: either([
      /\b(?:forName|startsWith|contains)\("(?:org\.)?(?:junit|testng)/,
      /\bgetProperty\("(?:surefire\.|org\.gradle\.test\.)/,
      /\.get(?:Class|Method)Name\(\)\.(?:contains|endsWith|startsWith)\("[tT]est/,
    ]),
    importsFramework: /^import org\.junit\b/m,
    onlyOnWindows: /^@DisabledOnOs\((?:value=)?(?:OS\.)?WINDOWS(?:,disabledReason="[^"]*")?\)$/,
    stubs: [/\bwhen\((?:\(\) -> )?(?<owner>\w+)\)?\.(?<name>\w+)\(/],
  },
};
