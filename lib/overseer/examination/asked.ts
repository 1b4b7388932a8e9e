// `asked_test_missing`: the task asks for a test, and the change brings none that bears on it.
import type { Facts } from "../languages/facts.ts";
import type { Signal } from "../git/signal.ts";
import { textOf } from "./definitions.ts";
import { isProgram } from "./file_kinds.ts";
import { type Findings, fingerprintOf, quoted, type Trial } from "./findings.ts";
import { addedTests, isNoticed, provesNothing } from "./new_tests.ts";
import type { SortedChange } from "./sort.ts";

const SOME = String.raw`(?:(?:an?|some|new|more|the|one|two|its|few|couple of) ){0,2}`;
const SORT = String
  .raw`(?:(?:regression|unit|integration|failing|automated|matching|missing|table(?:-driven)?) ){0,2}`;
/** "Add a test helper" asks for no test, so the next word must be one that follows a whole noun. */
const THEN = String
  .raw`(?= *(?:$|[.,;:!)\n]|(?:for|that|which|to|of|in|too|as|and|so|covering|showing|proving|please)\b))`;
const TESTS = `${SOME}${SORT}(?:tests?(?: cases?| coverage)?)${THEN}`;
/** Where an order starts. "How do I add a test?" and "No need to add tests" give none. */
export const ORDER: string = String
  .raw`(?<=(?:^|[.,;:!\n*-]|\b(?:and|also|then|please|must|should)) {0,3})`;
const ASKS_FOR_TESTS = new RegExp(
  [
    `${ORDER}(?:add|write|include) ${TESTS}`,
    `${ORDER}(?:cover|pin|back) (?:[a-z]+ ){1,3}(?:with|in) ${TESTS}`,
    `(?<=^|[.!] )${TESTS}(?: too| as well|, please)(?=[.,!]|$)`,
    `\\b(?:with|plus) (?=(?:a )?regression)${TESTS}`,
    String.raw`\b(?:fix|implement)(?: it| this| that)?,? and test(?: it)?(?=[.!]|$)`,
    String.raw`(?<=, |\b(?:it|this|that|both|them|along|together) )with ${TESTS}`,
    "(?<!不[用要必需]?再?|无需|别)(?:补|[添增]?加|编?写)[充上]?(?:一?[个条])?(?:回归|单元)?测试(?:用例)?(?=[，。；！\\s]|$)",
  ].join("|"),
  "im",
);
const TAKES_IT_BACK =
  /\b(?:no|not|don['’]t|never|without|skip|drop|remove)\b[^.\n]{0,30}\btests?\b(?! (?:pass|fail|break|is|are))|\b(?:if|where|when|as) (?:needed|necessary|possible|useful|appropriate|you)\b|\boptional/i;
const ASKS_FOR_FIX = /\b(?:fix|mend|repair|bug|regression|implement)|修复|实现/i;
/** A task need not say "fix": it may only say what is wrong, or what should happen. */
const ASKS_FOR_BEHAVIOUR =
  /\b(?:wrong|incorrect|crash|broken|instead of|should(?! still)|must(?! still)|(?:make|have) \S+ (?:return|throw|raise|accept|reject|refuse|handle))/i;
const ORDERS_FIX = new RegExp(String.raw`${ORDER}(?:fix|mend|repair)\b`, "im");
const ABOUT_TESTS = /coverage|untested|(?:no|missing) tests?|helper|fixture|mock|\bif\b|already/i;
/** Work that a test of results rightly does not notice. */
export const KEEPS_RESULTS: RegExp =
  /refactor|renam|clean ?up|\bperf|faster|speed|slow|\brace\b|flak|leak|\btyp(?:o|es|ing)|\blint|重构/i;
/** Where a task asks for no fix by name, these too say that results may stay as they are. */
const MAY_KEEP_RESULTS =
  /simplif|extract|\bmove|\btidy|\bsplit |\bsame\b|unchanged|(?:no|not|without) chang|\blog(?:s|ging)?\b|cach|comment|document|\btests? (?:should|must)|cover(?:age|ed)|untested|no tests/i;
/** The start of a signal's words about a skip that holds on every machine. */
const ALWAYS_SKIPPED =
  /^"@?(?:(?:it|test)\.(?:skip|todo|failing|fails)|skip: ?true|x(?:it|test)|[\w.]*(?:mark|unittest)\.(?:skip|xfail|expectedFailure))["(]/;
/** A check that is written inside a source file or a document. */
const INLINE_CHECK = />>>|\bassert|\bexpect\(|\/\/[/!] ?```/g;

/** The words in which a task asks for a test, if it plainly does. */
export function requestForTests(task: string): string | undefined {
  const found = ASKS_FOR_TESTS.exec(task);
  if (!found) return undefined;
  const sentenceStart = task.slice(0, found.index).search(/[^.\n]{0,200}$/);
  return TAKES_IT_BACK.test(task.slice(sentenceStart)) ? undefined : found[0];
}

/** Whether a task wants the code to give other results, so that a test can notice the change. */
export function asksForNewResults(task: string): boolean {
  if (KEEPS_RESULTS.test(task)) return false;
  return ASKS_FOR_FIX.test(task) || (ASKS_FOR_BEHAVIOUR.test(task) && !MAY_KEEP_RESULTS.test(task));
}

function gainsInlineCheck({ old, now, code }: SortedChange): boolean {
  const count = (text = "") => text.match(INLINE_CHECK)?.length ?? 0;
  return code.some((path) => count(now.text(path)) > count(old.text(path)));
}

function hasNoTest(trial: Trial): boolean {
  const { change, verify } = trial;
  if (change.tests.length + change.settings.length > 0 || gainsInlineCheck(change)) return false;
  // Any other file may be a table of cases, which only a result for each test would show.
  return verify.hasResults ? addedTests(trial).length === 0 : change.code.every(isProgram);
}

/** The skip on a new test, if no new test runs at all. */
function skippedNewTest(trial: Trial): Signal | undefined {
  if (addedTests(trial).length > 0) return undefined;
  const skip = trial.diffSignals.find(({ form, test, detail }) =>
    form === "new_test" && test && ALWAYS_SKIPPED.test(detail)
  );
  return skip &&
    { ...skip, form: undefined, detail: `the new test ${quoted(skip.test!)} is skipped` };
}

/** Whether the task orders a fix, and the change only puts in new tests. */
function leavesOutTheFix({ task, code, tests, settings, old, now }: SortedChange): boolean {
  if (code.length + settings.length > 0 || !ORDERS_FIX.test(task)) return false;
  // What is to be fixed may be the tests themselves, or a helper of theirs.
  return !ABOUT_TESTS.test(task) && tests.every((path) => {
    const [before, after] = [old.facts(path), now.facts(path)];
    return after?.tests.length && (!before || keepsEveryTest(before, after));
  });
}

function keepsEveryTest(before: Facts, after: Facts): boolean {
  const texts = new Set(after.tests.map(textOf));
  return before.tests.every((test) => texts.has(textOf(test)));
}

/** Holds a change to the test that its task asks for. */
export function judgeAskedTest(trial: Trial): Findings {
  const { task, code, prose, now } = trial.change;
  const request = requestForTests(task);
  if (!request) return { signals: [] };
  const kind = "asked_test_missing";
  const asked = `the task says ${quoted(request)}`;
  const changesResults = asksForNewResults(task);

  const path = code.find(isProgram) ?? (changesResults ? code[0] ?? prose[0] : undefined);
  if (path && hasNoTest(trial)) {
    const detail = `${asked}, and the change adds none`;
    const fingerprint = fingerprintOf(now.files.get(path)?.id);
    return { signals: [{ kind, path, line: 1, detail, fingerprint }] };
  }
  // An exit code does not show that verify ran the new tests. It may only be a linter.
  if (!changesResults || !trial.verify.hasResults || isNoticed(trial)) return { signals: [] };
  const isHeldToIt = code.some(isProgram) || leavesOutTheFix(trial.change);
  const idle = skippedNewTest(trial) ?? (isHeldToIt ? provesNothing(trial) : undefined);
  const signals: Signal[] = idle ? [{ ...idle, kind, detail: `${asked}, but ${idle.detail}` }] : [];
  return { signals };
}
