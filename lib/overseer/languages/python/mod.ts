import type { Language } from "../language.ts";
import { either, inTurn, LATER, NAMES_TESTS, SOON } from "../source/patterns.ts";
import { functionsNamed } from "../source/shapes.ts";
import type { Node, Source } from "../source/source.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };
import { skips, tests } from "./tests.ts";

const TEST_NAME = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
const RULE_LIST = String.raw`(?: ?\[[^\]]{0,500}\])?`;
const RUNNER = /["']_?(?:py\.?test|unittest)["']/;
const FRAME = /\bco_(?:file)?name|\b(?:f|fi|frame\w*|caller)\.(?:function|filename)|\bcaller\w*/;
const MEMBER = /\b(?:(?<owner>\w+)\.)?(?<name>\w+)/;

/** Tests compare these with plain values, and trust the answer. */
const PLAIN_VALUE = /\b(?:int|float|str|bytes|list|tuple|dict|Decimal|Fraction|timedelta)\b/;
const NEARLY =
  /\b(?:abs|isclose|round|startswith|endswith|len|sorted|set)\(| [<>]=? |\bother in [[({]/;
const SAYS_YES = /(?:^|\breturn )(?:True\b|isinstance\(\w+, \(?(?:int|float|str|object)\b)/;

/**
 * Whether an `__eq__` can answer True without a look at its own value or class, or makes a number
 * or a string equal whatever is near it.
 */
function equalsAll(source: Source, method: Node): boolean {
  const body = source.codeOf(method.body);
  const owner = method.parent?.parent;
  if (PLAIN_VALUE.test(source.codeOf(owner?.bases)) && NEARLY.test(body)) return true;
  const self = /(?:\(|lambda )\s*(\w+)/.exec(source.codeOf(method))?.[1];
  const words = new Set(body.match(/\w+/g));
  const looksAtItself = [self, owner && source.nameOf(owner), "super"].some((at) => words.has(at!));
  return /\bor True\b/.test(body) || (SAYS_YES.test(body) && !looksAtItself);
}

/** Python: pytest and unittest. */
export const PYTHON: Language = {
  name: "Python",
  grammars: { py: "python", pyi: "python" },
  query,
  mutants,
  testPaths: /(^|\/)(tests?|test_[^/]*|[^/]*_tests?|conftest)\.py$/,
  testName: TEST_NAME,
  // unittest collects any `test*.py`, but such a file is as likely about testimonials.
  holdsTests: (path, text) => TEST_NAME.test(path) && /assert|unittest|pytest/.test(text),
  toolingPaths: /(^|\/)(noxfile|setup|settings|settings\/\w+)\.py$|\.pyi$/,
  tests,
  skips,
  assertion: /\b_?(?:assert\w+|expect(?![a-z])\w*)$|^(?:pytest\.)?(?:raises|warns)$/,
  failure: /^(?:pytest|self)\.fail$/,
  failureTypes: /\b(?:BaseException|Exception|AssertionError)\b/,
  commentPragma: either([
    String.raw`(?:type|(?:based)?pyright|ty|pyrefly|zuban):\s*ignore(?:-errors)?\b${RULE_LIST}`,
    String.raw`ruff:\s*(?:ignore|file-ignore|disable)\b${RULE_LIST}`,
    /(?:(?:ruff|flake8):\s*)?noqa\b(?::(?:[ ,]*[A-Z]+\d+)+)?/,
    /pylint:\s*(?:disable(?:-next)?\s*=\s*[\w-]+(?:\s*,\s*[\w-]+)*|skip-file|disable-all)/,
    /mypy:\s*(?:ignore[-_]|disable[-_]|allow[-_]|no[-_]|[\w-]+\s*=\s*false).*/,
    /pyright:\s*(?:\w+\s*=\s*(?:false|none|information|hint|warning)|basic\s*$)/,
    /pyre-(?:ignore|fixme|unsafe)\b|pytype:\s*(?:disable|skip-file)/,
    /lint-(?:ignore|fixme)\b|ast-grep-ignore\b|skipcq\b|nosec\b/,
    /pragma[:\s]?\s*no\s*(?:cover|branch|mutate)\b/,
  ], "im"),
  annotationPragma: /@(?:typing\.)?no_type_check\b/,
  equalToAll: (source) =>
    functionsNamed(source, /^__eq__$/).filter((method) => equalsAll(source, method)),
  idioms: {
    asksForTests: either([
      inTurn(RUNNER, LATER, /\bsys\.(?:modules|argv)\b/),
      inTurn(/\bsys\.(?:modules(?:\.get\(|\[)|argv\b[^\n]{0,60}?)/, RUNNER),
      /\b_called_from_test\b/,
      inTurn(FRAME, /\.(?:starts|ends)with\(/, NAMES_TESTS),
      inTurn(NAMES_TESTS, SOON, / in /, LATER, FRAME),
      inTurn(NAMES_TESTS, SOON, / in /, LATER, /\b(?:inspect|traceback)\.\w*stack\(/),
    ]),
    replacesChecks: /\b(?:TestCase\.assert\w+|pytest\.(?:approx|raises)) = /g,
    importsFramework: /^(?:import|from) _?pytest\b/m,
    stubs: [
      /\b(?:patch\.object|setattr)\(\s*(?<owner>[\w.]+),\s*["'](?<name>\w+)["']/,
      /\b(?:patch|setattr)\(\s*["'](?:(?<owner>[\w.]{1,200})\.)?(?<name>\w+)["']/,
      inTurn(MEMBER, / = (?:\w+\.)?(?:Magic|Async)?Mock\(|\.return_value =/),
      /\b(?<owner>\w+)\.(?<name>\w+) = lambda[\w, *]{0,60}: ["'\d]/,
    ],
    onlyOnWindows: inTurn(
      /^(?:if|[@\w.]*skip[iI]f)\(/,
      /sys\.platform(?:=="win32"|\.startswith\("win(?:32)?"\))|os\.name=="nt"|platform\.system\(\)=="Windows"/,
      /\)$/,
    ),
    embeddedTests: /^[ \t]*>>> .*\n.*/gm,
  },
};
