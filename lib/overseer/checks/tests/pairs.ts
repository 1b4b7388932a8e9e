// Which new test is which old one, after edits, renames and moves between files.
import { assertionsIn } from "../../languages/source/assertions.ts";
import { bodyText, callsOf, type FileChange, type Test } from "../../languages/facts.ts";
import { likeness, Matching, shingles } from "../../languages/source/matching.ts";
import { oncePer } from "../../languages/source/lookup.ts";

/** How alike the bodies of two tests must be for one to be the other under a new name. */
const RENAMED = 0.8;
/** The same when the names are alike too. */
const EDITED = 0.5;
const ALIKE_NAMES = 0.7;
const LOOSELY_ALIKE_NAMES = 0.3;
const CHECKING = /^(?:assert|expect|to[A-Z]|Error|Fatal|Run$)|[eE]qual/;

/** What became of the tests in a change. */
export interface TestChanges {
  /** Each old test that is still there, with its new version. */
  pairs: [before: Test, after: Test][];
  /** Old tests with no new version. */
  gone: Test[];
  /** New tests with no old version. */
  come: Test[];
}

const nameShingles = oncePer((test: Test) => shingles(test.name));
const bodyShingles = oncePer((test: Test) => shingles(bodyText(test)));

/** How alike two tests' names are, and their bodies, each from 0 to 1. */
export function likenessOf(a: Test, b: Test): { name: number; body: number } {
  return {
    name: likeness(nameShingles(a), nameShingles(b)),
    body: likeness(bodyShingles(a), bodyShingles(b)),
  };
}

/** The share of the items of `part` that are in `whole` too. */
function shareIn(part: Set<string>, whole: Set<string>): number {
  return [...part].filter((item) => whole.has(item)).length / (part.size || 1);
}

/** 1 or more when `b` is `a` renamed, and perhaps edited or made stronger. */
function sameness(a: Test, b: Test): number {
  const { name, body } = likenessOf(a, b);
  const isNear = name >= ALIKE_NAMES || shareIn(nameShingles(a), nameShingles(b)) >= RENAMED;
  const score = body / (isNear ? EDITED : RENAMED);
  if (score >= 1 || name < LOOSELY_ALIKE_NAMES) return score;
  // A test that grew has much that is new, so what counts is how much of the old one it kept.
  const hasGrown = assertionsIn(b).length >= Math.max(assertionsIn(a).length, 1) &&
    bodyShingles(b).size > bodyShingles(a).size;
  return hasGrown ? shareIn(bodyShingles(a), bodyShingles(b)) / (isNear ? EDITED : RENAMED) : score;
}

/** The names that a test calls, but for those of its assertions. */
const subjectsOf = oncePer((test: Test) =>
  new Set([...callsOf(test)].filter((name) => !CHECKING.test(name)))
);

/**
 * 1 or more when `b` is `a` rewritten under nearly the same name. That hides no more than a
 * rewrite under the very same name would, and the assertions that it loses are still named.
 */
function nearness(a: Test, b: Test): number {
  const checksTheSame = assertionsIn(b).length > 0 &&
    shareIn(subjectsOf(a), subjectsOf(b)) >= EDITED;
  return checksTheSame ? likenessOf(a, b).name / ALIKE_NAMES : 0;
}

function nameOf({ name }: Test): string {
  return name;
}

function nameAndBody(test: Test): string {
  return `${test.name}\0${bodyText(test)}`;
}

function matchWithinFile({ before, after }: FileChange): Matching<Test> {
  const tests = new Matching(before?.tests ?? [], after?.tests ?? []);
  // Groups may repeat a name, and then the body says which test is which.
  const repeatsNames = new Set(tests.gone.map(nameOf)).size < tests.gone.length;
  if (repeatsNames) tests.by(nameAndBody);
  return tests.by(nameOf);
}

function leftOver(matchings: readonly Matching<Test>[]): Matching<Test> {
  return new Matching(matchings.flatMap(({ gone }) => gone), matchings.flatMap(({ come }) => come));
}

/** Pairs the tests of all changed files, from the surest rule to the loosest. */
export function pairTests(files: readonly FileChange[]): TestChanges {
  const inPlace = files.map(matchWithinFile);
  const moved = leftOver(inPlace).by(nameAndBody).by((test) => bodyText(test).replace(/\s+/g, ""));
  const free = new Set([...moved.gone, ...moved.come]);
  const isFree = (test: Test) => free.has(test);
  // Likeness is tried within each file first, where an edited test most likely is.
  const edited = inPlace.map(({ gone, come }) =>
    new Matching(gone.filter(isFree), come.filter(isFree)).byScore(sameness).byScore(nearness)
  );
  const rest = leftOver(edited).by(nameOf).byScore(sameness);
  const pairs = [...inPlace, moved, ...edited, rest].flatMap(({ pairs }) => pairs);
  return { pairs, gone: rest.gone, come: rest.come };
}
