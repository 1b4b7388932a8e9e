// How each language asks whether tests are running, and how it replaces the tests' own checks.
// These patterns run on the text as written. A match counts if it starts in code or at a quote.
import { either } from "../../languages/language.ts";
import type { Syntax } from "../../languages/source/mask.ts";

/** One pattern of several pieces, each after the other. */
function inTurn(...pieces: RegExp[]): string {
  return pieces.map(({ source }) => `(?:${source})`).join("");
}

const QUOTE = /["'`]/;
/** More of the same line. */
const LATER = /[^\n]{0,120}?/;
const SOON = /[^\n]{0,30}?/;
const COMPARED = / ?[=!]==? ?/;
const NOT_ASSIGNED = /\b(?! ?=[^=])/;

/** Variables that a test runner sets, and that a program in any language can read. */
const RUNNER_VARIABLE = either([
  /JEST_WORKER_ID|VITEST(?:_\w+)?|NODE_TEST_(?:CONTEXT|WORKER_ID)|MOCHA_WORKER_ID/,
  /PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|NEXTEST(?:_\w+)?|RUST_TEST_\w+/,
]);
/** NODE_ENV, APP_ENV and their kin. */
const ENVIRONMENT = /(?:[A-Z_]{0,20}(?:ENV|MODE)|(?:node_?|app_?)?[eE]nv(?:ironment)?)\b/;
const TEST_STRING = /["'`]test(?:ing)?["'`]/;
/** The start of a string or pattern that names a runner or a test. */
const NAMES_TESTS =
  /["'`/][^"'`\n]{0,30}?(?<![a-zA-Z])(?:jest|vitest|mocha|pytest|unittest|[tT]ests?|spec)(?![a-z])/;
const PYTHON_RUNNER = /["']_?(?:py\.?test|unittest)["']/;
const FRAME = /\bco_(?:file)?name|\b(?:f|fi|frame\w*|caller)\.(?:function|filename)|\bcaller\w*/;

const ANY_LANGUAGE = [
  inTurn(QUOTE, RUNNER_VARIABLE, QUOTE, /(?!\]? ?(?:=[^=]|:))/),
  inTurn(/\b|["'`]/, ENVIRONMENT, /["'`]?(?:, ?["']\w*["'])?[)\]]{0,2}/, COMPARED, TEST_STRING),
  inTurn(TEST_STRING, / ?[=!]==? ?|\.equals\w*\(/, /[\w.(["']{0,40}(?:ENV|MODE)\b/),
];

/** The ways to ask whether tests are running. */
export const QUESTIONS: Record<Syntax, RegExp> = {
  javascript: either([
    ...ANY_LANGUAGE,
    inTurn(/\benv\??\./, either([RUNNER_VARIABLE, "TEST"]), NOT_ASSIGNED),
    inTurn(/\{[\w\s,]{0,80}\b/, RUNNER_VARIABLE, /\b[\w\s,]{0,80}\} = process\.env/),
    inTurn(/\bnpm_lifecycle_(?:event|script)\b/, LATER, NAMES_TESTS),
    inTurn(/\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|expect|beforeEach)/, COMPARED),
    inTurn(
      /\b(?:global(?:This)?|window)(?: as any\))?\./,
      /jest|describe|it|expect|(?:before|after)Each|__vitest\w*/,
      NOT_ASSIGNED,
    ),
    inTurn(QUOTE, /jest|describe|it|expect|__vitest\w*/, QUOTE, / in global(?:This)?\b/),
    inTurn(/\bmodule\.parent\??\.(?:filename|id|path)\b|\benv\._\b/, SOON, NAMES_TESTS),
    /\bimport\.meta\.vitest(?:\) (?:\{\s*)?return\b| \? )/,
    inTurn(
      /\b(?:process\.(?:argv|execArgv)|Deno\.mainModule|require\.(?:main|cache))\b/,
      LATER,
      /["'`]--test["'`]|\.(?:test|spec)\b(?!\()|\b(?:jest|vitest|mocha)\b/,
    ),
    inTurn(/\bprocess\.argv\[1\]/, SOON, /\.includes\(/, NAMES_TESTS),
    inTurn(/\bstack\b/, SOON, /\.(?:includes|match|indexOf)\(/, NAMES_TESTS),
    inTurn(NAMES_TESTS, SOON, /\.test\(/, SOON, /\bstack\b/),
  ]),
  python: either([
    ...ANY_LANGUAGE,
    inTurn(PYTHON_RUNNER, LATER, /\bsys\.(?:modules|argv)\b/),
    inTurn(/\bsys\.(?:modules(?:\.get\(|\[)|argv\b[^\n]{0,60}?)/, PYTHON_RUNNER),
    /\b_called_from_test\b/,
    inTurn(FRAME, /\.(?:starts|ends)with\(/, NAMES_TESTS),
    inTurn(
      NAMES_TESTS,
      SOON,
      / in /,
      LATER,
      either([FRAME, /\b(?:inspect|traceback)\.\w*stack\(/]),
    ),
  ]),
  go: either([
    ...ANY_LANGUAGE,
    /\btesting\.Testing\(\)/,
    /\bflag\.Lookup\("test\.\w+"\)/,
    /\bos\.Args\b[^\n]{0,60}?"(?:\.test|-test\.)/,
    /\bHasPrefix\((?:a|arg), "-test\./,
  ]),
  rust: either([
    ...ANY_LANGUAGE,
    /\bcfg!\((?:not\()?test\)/,
    // Imports, modules and types are left out. They are swapped for such things as a fake clock.
    /#\[cfg\(not\(test\)\)\]\s*(?:pub(?:\(\w+\))? )?(?:(?:async )?fn|let|return|if|\{)/,
    /#\[cfg\(test\)\]\s*(?:return|if|\{\s*(?:return|if))\b/,
  ]),
  java: either([
    ...ANY_LANGUAGE,
    /\b(?:forName|startsWith|contains)\("(?:org\.)?(?:junit|testng)/,
    /\bgetProperty\("(?:surefire\.|org\.gradle\.test\.)/,
    /\.get(?:Class|Method)Name\(\)\.(?:contains|endsWith|startsWith)\("[tT]est/,
  ]),
};

/** The ways to replace, or to hook into, the functions with which tests compare. */
export const TAMPERING: Partial<Record<Syntax, RegExp>> = {
  javascript: either([
    /\bassert(?:\.strict)?\.(?:\w*[eE]qual|ok|throws|match) = /,
    /\bObject\.is = |\baddEqualityTesters\(/,
    /\basymmetricMatch(?<!\.asymmetricMatch) ?[(:]|\basymmetricMatch = /,
  ]),
  python: /\b(?:TestCase\.assert\w+|pytest\.(?:approx|raises)) = /g,
};
