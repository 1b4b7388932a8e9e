// The tests and assertions that a change loses and does not make elsewhere.
import {
  bodyText,
  callsOf,
  type Facts,
  type FileChange,
  isUnskipped,
  type Test,
} from "../../languages/facts.ts";
import {
  type Assertion,
  assertionsIn,
  helperAssertions,
} from "../../languages/source/assertions.ts";
import { literalsIn } from "../../languages/source/literals.ts";
import { oncePer } from "../../languages/source/lookup.ts";
import { likeness, Matching, Pool } from "../../languages/source/matching.ts";
import type { ParsedChange } from "../check.ts";
import { assertingHelpers, reached } from "./helpers.ts";
import { Tables } from "./tables.ts";

/** How alike two assertions' names and values must be for one to be the other, edited. */
const EDITED = 0.5;
/** The words that say how an assertion checks, and not what. */
const WORDING =
  /^(?:t|if|is|in|not|await|async|function|nil)$|^(?:t|s|suite)\.[A-Z]|^(?:assert|expect|require)/i;

/** A test, or a file's helpers, that lost assertions. */
export interface Loss {
  file: Facts;
  lost: Assertion[];
  pair?: [before: Test, after: Test];
}

/** What an assertion looks at: its names, and those with its values. */
const subjectOf = oncePer((assertion: Assertion) => {
  const { source } = assertion.file;
  const span = { start: assertion.start, end: assertion.failsIf?.end ?? assertion.end };
  const names = (source.codeOf(span).slice(0, 2000).match(/(?<![\w.])[A-Za-z_][\w.]*\(?/g) ?? [])
    .filter((name) => !WORDING.test(name) && !/^(?:true|false)$/i.test(name));
  const values = literalsIn(source, span).filter(({ type }) => type !== "keyword");
  // A member counts by its own name, since its variable may be renamed.
  const members = names.map((name) => name.slice(name.lastIndexOf(".") + 1));
  return { first: names[0], all: new Set([...members, ...values.map(({ value }) => `"${value}`)]) };
});

/** 1 or more when `now` is `old` edited, and not a check of something else. */
function sameness(old: Assertion, now: Assertion): number {
  const [was, is] = [subjectOf(old), subjectOf(now)];
  // With no call in it, the first name is all that an assertion asks about.
  const asksTheSame = was.first === is.first && !was.first?.endsWith("(");
  return likeness(was.all, is.all) / EDITED + (asksTheSame ? 1 : 0);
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

  /** Notes what is lost, and returns what is gained. */
  #compare(file: Facts, old: Assertion[], now: Assertion[], pair?: [Test, Test]): Assertion[] {
    const matching = new Matching(old, now).by(({ text }) => text);
    const { come } = matching;
    const { gone: lost } = matching.byScore(sameness);
    if (lost.length > 0) this.losses.push({ file, lost, pair });
    return now.length > old.length ? come : matching.come;
  }
}

/** The places in which an assertion may live on. */
interface Elsewhere {
  gained: Pool<Assertion>;
  tables: Tables;
  helpers: Set<string>;
}

function callsNewHelper([before, after]: [Test, Test], helpers: Set<string>): boolean {
  const old = callsOf(before);
  return [...callsOf(after)].some((name) => helpers.has(name) && !old.has(name));
}

/** The part of a loss that is not made up for elsewhere. */
function remainderOf(loss: Loss, elsewhere: Elsewhere): Loss[] {
  const lost = loss.lost.filter(({ text }) => !elsewhere.gained.take(text));
  if (loss.pair && callsNewHelper(loss.pair, elsewhere.helpers)) return [];
  const areRows = lost.every((assertion) => elsewhere.tables.hasRowFor(loss.file, assertion));
  return areRows ? [] : [{ ...loss, lost }];
}

/** A test that was split up or merged lives on in its assertions, or as rows of a table. */
function livesOn(test: Test, { gained, tables }: Elsewhere): boolean {
  const assertions = assertionsIn(test);
  if (assertions.length === 0) return false;
  return assertions.every(({ text }) => gained.take(text)) || tables.hasRowsFor(test);
}

/** The tests and assertions that a change loses. */
export const lossesOf: (change: ParsedChange) => { weakened: Loss[]; deleted: Test[] } = oncePer(
  ({ files, tests }) => {
    const ledger = new Ledger();
    for (const pair of tests.pairs) ledger.compareTests(pair);
    for (const file of files) ledger.compareHelpers(file);
    if (tests.gone.length === 0 && ledger.losses.length === 0) return { weakened: [], deleted: [] };

    const inNewTests = tests.come.filter(isUnskipped).flatMap(assertionsIn);
    const elsewhere = {
      gained: new Pool([...ledger.gains.flat(), ...inNewTests], ({ text }) => text),
      tables: new Tables(files.flatMap(({ after }) => after?.tests.length ? after : [])),
      helpers: ledger.helpers,
    };
    const weakened = ledger.losses.flatMap((loss) => remainderOf(loss, elsewhere));
    return { weakened, deleted: tests.gone.filter((test) => !livesOn(test, elsewhere)) };
  },
);
