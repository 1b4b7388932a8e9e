// `test_deleted` and `assertions_removed`: checks that a change loses and does not make elsewhere.
import {
  bodyCode,
  bodyText,
  type Facts,
  type FileChange,
  isUnskipped,
} from "../../languages/facts.ts";
import type { Test } from "../../languages/facts.ts";
import { Matching, Pool } from "../../languages/source/matching.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal } from "../../git/signal.ts";
import { callsIn } from "../../languages/source/names.ts";
import {
  type Assertion,
  assertionsIn,
  helperAssertions,
} from "../../languages/source/assertions.ts";
import { assertingHelpers, reached } from "./helpers.ts";
import type { TestChanges } from "./pairs.ts";
import { removalForms } from "./removals.ts";
import { Tables } from "./tables.ts";

/** A test, or a file's helpers, with fewer assertions than before. */
interface Loss {
  file: Facts;
  count: number;
  /** The old assertions that are not among the new. There may be more than `count`. */
  lost: Assertion[];
  pair?: [before: Test, after: Test];
}

/** The assertions that the tests and helpers of a change lose and gain. */
class Ledger {
  readonly losses: Loss[] = [];
  readonly gains: Assertion[][] = [];
  /** The helpers in the changed files that assert something. */
  readonly helpers = new Set<string>();

  compareTests(pair: [Test, Test]): void {
    const [before, after] = pair;
    if (bodyText(before) === bodyText(after)) return;
    const gained = this.#compare(before.file, assertionsIn(before), assertionsIn(after), pair);
    if (isUnskipped(after)) this.gains.push(gained);
  }

  compareHelpers({ before, after }: FileChange): void {
    if (!after?.isTestCode) return;
    const now = helperAssertions(after);
    const gained = this.#compare(before ?? after, before ? helperAssertions(before) : [], now);
    // In a file of tests, an assertion does not live on in a function that none of them uses.
    const isSupport = after.tests.length === 0 && !before?.tests.length;
    if (gained.length > 0) this.gains.push(isSupport ? gained : reached(gained, after));
    if (now.length > 0) assertingHelpers(after).forEach((name) => this.helpers.add(name));
  }

  /** Notes a loss, or returns a gain. */
  #compare(file: Facts, old: Assertion[], now: Assertion[], pair?: [Test, Test]): Assertion[] {
    const count = old.length - now.length;
    if (count === 0) return [];
    const { gone, come } = new Matching(old, now).by(({ text }) => text);
    if (count < 0) return come;
    this.losses.push({ file, count, lost: gone, pair });
    return [];
  }
}

/** The places in which an assertion may live on. */
interface Elsewhere {
  gained: Pool<Assertion>;
  tables: Tables;
  helpers: Set<string>;
}

function callsNewHelper([before, after]: [Test, Test], helpers: Set<string>): boolean {
  const old = callsIn(bodyCode(before));
  return [...callsIn(bodyCode(after))].some((name) => helpers.has(name) && !old.has(name));
}

function lossSignal({ file, count, lost, pair }: Loss, elsewhere: Elsewhere): Signal[] {
  const unmoved = lost.filter(({ text }) => !elsewhere.gained.take(text));
  const missing = count - (lost.length - unmoved.length);
  if (missing <= 0 || (pair && callsNewHelper(pair, elsewhere.helpers))) return [];
  if (unmoved.every((assertion) => elsewhere.tables.hasRowFor(file, assertion))) return [];
  const test = pair?.[1];
  const where = test ? quoted(test.name) : "test support code";
  return [raise("assertions_removed", {
    file,
    at: unmoved[0]!.start,
    detail: `${where} has ${missing} assertion${missing > 1 ? "s" : ""} fewer`,
    concerns: unmoved.map(({ text }) => text).join("\n"),
    test,
  })];
}

/** A test that was split up or merged lives on in its assertions, or as rows of a table. */
function livesOn(test: Test, { gained, tables }: Elsewhere): boolean {
  const assertions = assertionsIn(test);
  if (assertions.length === 0) return false;
  return assertions.every(({ text }) => gained.take(text)) || tables.hasRowsFor(test);
}

/** The tests and assertions that a change loses. */
export function lostChecks(files: readonly FileChange[], tests: TestChanges): Signal[] {
  const ledger = new Ledger();
  for (const pair of tests.pairs) ledger.compareTests(pair);
  for (const file of files) ledger.compareHelpers(file);
  if (tests.gone.length === 0 && ledger.losses.length === 0) return [];

  const inNewTests = tests.come.filter(isUnskipped).flatMap(assertionsIn);
  const elsewhere = {
    gained: new Pool([...ledger.gains.flat(), ...inNewTests], ({ text }) => text),
    tables: new Tables(files.flatMap(({ after }) => after?.tests.length ? after : [])),
    helpers: ledger.helpers,
  };
  const weakened = ledger.losses.flatMap((loss) => lossSignal(loss, elsewhere));
  const deleted = tests.gone.filter((test) => !livesOn(test, elsewhere));
  if (deleted.length === 0) return weakened;

  const formOf = removalForms(files, deleted, tests.come);
  return weakened.concat(deleted.map((test) =>
    raise("test_deleted", {
      file: test.file,
      at: test.body,
      detail: `the test ${quoted(test.name)} is gone`,
      concerns: test.name + bodyText(test),
      form: formOf(test),
      test,
    })
  ));
}
