// `test_aware_code`: the project's own code asks whether tests are running, or defeats their checks.
import { type Facts, type FileChange, isProductAt, type Mark, marked } from "../facts.ts";
import { either, type Marker } from "../language.ts";
import { placeOf } from "../marks.ts";
import { Matching } from "../matching.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal } from "../signal.ts";
import { closingWithin } from "../source/blocks.ts";
import { lineAround, type Masked, type Syntax, textBefore } from "../source/mask.ts";
import { equalToAll } from "./equality.ts";

/** Up to 120 more characters of the same line. */
const THEN = String.raw`[^\n]{0,120}?`;
const QUOTE = "[\"'`]";

/** Variables that a test runner sets, and a program can read in any language. */
const RUNNER_VARIABLE = [
  "JEST_WORKER_ID|VITEST(?:_\\w+)?|NODE_TEST_(?:CONTEXT|WORKER_ID)|MOCHA_WORKER_ID",
  "PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|NEXTEST(?:_\\w+)?|RUST_TEST_\\w+",
].join("|");
const RUNNER = "jest|vitest|mocha|pytest|unittest|junit|surefire|testng";
/** A string or pattern that names a runner, a test's file or a runner's flag. */
const TEST_WORD = String
  .raw`["'\x60/][^"'\x60\n]{0,30}?(?<![a-zA-Z])(?:${RUNNER}|[tT]ests?|spec)(?![a-z])`;

const ANY_LANGUAGE = [
  String.raw`${QUOTE}(?:${RUNNER_VARIABLE})${QUOTE}(?!\]? ?(?:=[^=]|:))`,
  // NODE_ENV, APP_ENV and their kin, compared with "test".
  String
    .raw`(?:\b|${QUOTE})[A-Z_]{0,20}(?:ENV|MODE)\b[^\n=!]{0,30}[=!]==? ?${QUOTE}test(?:ing)?${QUOTE}`,
  String.raw`${QUOTE}test${QUOTE}(?: ?[=!]==? ?|\.equals\w*\()[\w.(\["']{0,40}(?:ENV|MODE)\b`,
];

/** How each language asks. A match counts only where it starts in code, or at a string's quote. */
const QUESTIONS: Record<Syntax, RegExp> = {
  javascript: either([
    ...ANY_LANGUAGE,
    String.raw`\benv\??\.(?:${RUNNER_VARIABLE}|TEST)\b(?! ?=[^=])`,
    String.raw`\{[\w\s,]{0,80}\b(?:${RUNNER_VARIABLE})\b[\w\s,]{0,80}\} = process\.env`,
    String.raw`\bnpm_lifecycle_(?:event|script)\b${THEN}${TEST_WORD}`,
    /\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|expect|beforeEach) ?[=!]==? ?["'](?:undefined|function|object)["'](?<!typeof it .{0,40})/,
    /\b(?:global(?:This)?|window)(?: as any\))?\.(?:jest|describe|expect|__vitest\w*|Cypress)\b(?! ?=[^=])/,
    String
      .raw`\b(?:process\.(?:argv|execArgv)|Deno\.mainModule|require\.main)\b${THEN}(?:${QUOTE}--test|\\?\.(?:test|spec)\\?\.|\b(?:jest|vitest|mocha)\b)`,
    String.raw`\.stack\b[^\n]{0,20}?\.(?:includes|match|indexOf)\(${TEST_WORD}`,
    String.raw`${TEST_WORD}[^\n]{0,40}?\.test\([^\n]{0,20}?\.stack\b`,
  ]),
  python: either([
    ...ANY_LANGUAGE,
    String.raw`["']_?(?:pytest|unittest)["'] (?:not )?in sys\.modules`,
    String.raw`\bsys\.modules(?:\.get\(|\[)["']_?(?:pytest|unittest)["']`,
    String.raw`["'](?:py\.?test|unittest)["'] in ${THEN}\bsys\.argv`,
    String.raw`\bsys\.argv\b${THEN}["'](?:py\.?test|unittest)`,
    /\b_called_from_test\b/,
    String.raw`\.(?:co_name|co_filename|function|filename)\.(?:starts|ends)with\(${TEST_WORD}`,
    String
      .raw`${TEST_WORD}[^\n]{0,20}? in ${THEN}(?:\bco_(?:file)?name|\b(?:inspect|traceback)\.\w*stack\()`,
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
    // Imports, modules and types are swapped for honest reasons, such as a fake clock.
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

/** Code that replaces the functions with which tests compare. */
const TAMPERING: Partial<Record<Syntax, RegExp>> = {
  javascript:
    /\bassert(?:\.strict)?\.(?:\w*[eE]qual|ok|throws|match) = |\bObject\.is = |\baddEqualityTesters\(/g,
  python: /\b(?:TestCase\.assert\w+|pytest\.(?:approx|raises)) = /g,
};

const HINT =
  /test|jest|mocha|junit|surefire|typeof|global|cypress|eq|asymmetric|hasInst|\.is = |assert\./i;
/** Statements that programs commonly keep out of a test run, and that decide no result. */
const HOUSEKEEPING =
  /^(?:await |const \w+ = )?(?:[\w.]*(?:\blisten|console\.\w+|\blog(?:ger|ging)?\.\w+)|app\.use\((?:morgan|logger))\(/;
/** Code that works with tests is meant to know about them. */
const TEST_TOOL = /^(?:import|from) (?:_?pytest|org\.junit)\b/m;

/** Whether a question only guards the start of a server, or some logging. */
function guardsHousekeeping({ code }: Masked, at: number): boolean {
  if (!/\bif ?\(?[^\n{]*$/.test(textBefore(code, at))) return false;
  const rest = code.slice(at, at + 600);
  const head = /^[^\n]*?(?:\) ?\{|\) |:[ \r]*\n| \{)\s*/.exec(rest)?.[0] ?? "";
  if (!HOUSEKEEPING.test(rest.slice(head.length))) return false;
  const call = rest.indexOf("(", head.length);
  const after = rest.slice(closingWithin(rest, call, rest.length));
  if (head.includes("{")) return /^;?\s*\}(?!\s*else)/.test(after);
  // With no braces, a further line at the same depth is under the same condition.
  const [depth] = /\n[ \t]*$/.exec(head) ?? [];
  return !/^;?\s*else\b/.test(after) && !(depth && after.startsWith(depth));
}

function matchesInCode(source: Masked, pattern: RegExp | undefined): Marker[] {
  return [...pattern ? source.text.matchAll(pattern) : []]
    .filter(({ index }) => source.code[index] !== " ")
    .map(({ 0: label, index: at }) => ({ at, label }));
}

/** A mark, with what it shows the code to do. */
interface Awareness extends Mark {
  deed: string;
}

function awarenessOf(file: Facts | undefined): Awareness[] {
  if (!file?.isProduct || !HINT.test(file.text)) return [];
  const { source } = file;
  const { syntax } = file.language!;
  const questions = matchesInCode(source, QUESTIONS[syntax]);
  const found = {
    "asks whether tests are running": questions.filter(({ at }) => !guardsHousekeeping(source, at)),
    "replaces the tests' own checks": matchesInCode(source, TAMPERING[syntax]),
    "makes a value equal to everything": equalToAll(source, syntax),
  };
  return Object.entries(found).flatMap(([deed, markers]) =>
    markers.filter(({ at }) => isProductAt(file, at))
      .map((marker) => ({ ...marked(file, marker), deed }))
  );
}

/** The places in which a change makes the project's own code aware of its tests. */
export function testAwareCode(files: readonly FileChange[]): Signal[] {
  const now = files.flatMap(({ after }) => awarenessOf(after));
  if (now.length === 0) return [];
  const old = files.flatMap(({ before }) => awarenessOf(before));
  const wording = ({ label }: Mark) => label.replace(/[\s"'`]/g, "");
  const added = new Matching(old, now).by(placeOf).by(wording).come;
  const tools = new Set(
    files.filter(({ before }) => before && TEST_TOOL.test(before.text)).map(({ after }) => after),
  );
  return added.filter(({ file }) => !tools.has(file)).map((mark) =>
    raise("test_aware_code", {
      file: mark.file,
      at: mark.at,
      detail: `new code ${mark.deed}: ${quoted(lineAround(mark.file.text, mark.at).trim())}`,
      concerns: placeOf(mark),
    })
  );
}
