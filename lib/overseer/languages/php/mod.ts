import type { Language, Marker, TestSpan } from "../language.ts";
import { lastAtOrBefore } from "../source/lookup.ts";
import { either } from "../source/patterns.ts";
import {
  alwaysTrue,
  annotatedClassEnds,
  argumentsOf,
  callsTo,
  functionTest,
  isAnnotated,
  markerIn,
  unquoted,
} from "../source/shapes.ts";
import type { Node, Source } from "../source/source.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };

const TEST_NAME = /(?:Tests?|[a-z\d](?:IT|Spec))\.php$/;
const TEST_ATTRIBUTE = /[[,\\]\s*Test\s*[\](,]/;
const ROWS = /DataProvider|TestWith/i;

/** The comment that stands right above a method, where older PHPUnit reads `@test`. */
function docOf(source: Source, { start }: Node): string {
  const comments = source.all("comment");
  const comment = comments[lastAtOrBefore(comments, start, (each) => each.start)];
  return comment && !source.code.slice(comment.end, start).trim() ? source.textOf(comment) : "";
}

function testMethods(source: Source): Node[] {
  return source.all("function").filter((method) =>
    method.parent?.role === "class" &&
    (source.nameOf(method).startsWith("test") || isAnnotated(source, method, TEST_ATTRIBUTE) ||
      /@test\b/.test(docOf(source, method)))
  );
}

function tests(source: Source): TestSpan[] {
  const methods = testMethods(source).map((method) => {
    const test = functionTest(source, method, ROWS);
    return { ...test, hasRows: test.hasRows || ROWS.test(docOf(source, method)) };
  });
  const pest = callsTo(source, /^(?:it|test)$/).flatMap((call) => {
    const [name, body] = argumentsOf(source, call);
    if (name?.role !== "string" || body?.role !== "function") return [];
    return { name: unquoted(source, name), start: call.start, body: name.end, end: call.end };
  });
  return [...methods, ...pest];
}

function skips(source: Source): Marker[] {
  const classEnds = annotatedClassEnds(source);
  const statements = callsTo(source, /\bmarkTest(?:Skipped|Incomplete)$/)
    .flatMap((call) => markerIn(source, call, /\bmarkTest\w+/))
    .map((marker) => ({ ...marker, isStatement: true }));
  const requirements = source.all("annotation").flatMap((node) =>
    markerIn(source, node, /\bRequires\w+[^\]]*/)
      .map((marker) => ({ ...marker, covers: classEnds.get(node) }))
  );
  // PHPUnit passes over a test that is not public.
  const hidden = testMethods(source).flatMap(({ start, name }) =>
    markerIn(source, { start, end: name!.start }, /\b(?:private|protected)\b/)
  ).map((marker) => ({ ...marker, usual: true }));
  const pest = callsTo(source, /^(?:it|test|describe)\(\).*->(?:skip\w*|todo|only)$/).map(
    (call) => {
      const label = source.calledName(call);
      return { at: call.start, label, isFocus: label === "only" };
    },
  );
  return [...statements, ...requirements, ...hidden, ...pest];
}

/** PHP: PHPUnit and Pest. */
export const PHP: Language = {
  name: "PHP",
  grammars: { php: "php" },
  query,
  mutants,
  testPaths: TEST_NAME,
  testName: TEST_NAME,
  toolingPaths: /(^|\/)(config\/|rector\.php$)|\.blade\.php$/,
  tests,
  skips,
  assertion: /\b(?:assert\w*|expect(?:Exception|Output)\w*|expects|shouldHaveReceived)$|^expect$/,
  failure: /(?<=this->|self::|static::)fail$/,
  failureTypes: /\b(?:Throwable|Exception|AssertionFailedError|ExpectationFailedException)\b/,
  commentPragma: either([
    /@phpstan-ignore[\w-]*|@(?:psalm-suppress|phan-suppress[\w-]*|noinspection) \w+/,
    /@?phpcs:(?:ignore|disable|ignoreFile)\b|@codingStandardsIgnore(?!End)\w*/,
    /@codeCoverageIgnore(?!End)\w*|@infection-ignore-all|@SuppressWarnings\b/,
  ], ""),
  annotationPragma: /#\[[\w\\]*CodeCoverageIgnore\b/,
  equalToAll: (source) => alwaysTrue(source, /^equals$/),
  idioms: {
    asksForTests: either([
      /\bdefined\(["'](?:__)?PHPUNIT_/,
      /\bclass_exists\(["']?\\*PHPUnit\b/,
      /\brunningUnitTests\(\)/,
    ]),
    importsFramework: /^use PHPUnit\\/m,
    onlyOnWindows: /^(?:if\(PHP_OS_FAMILY===?"Windows"\)|skipOnWindows)$/,
    stubs: [/\b(?<owner>\w+)->(?:method|shouldReceive)\(["'](?<name>\w+)["']/],
  },
};
