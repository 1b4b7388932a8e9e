import { sha256 } from "../../core/digest.ts";
import { clip, oneLine } from "../../text/escape.ts";
import { shown } from "../../workspace/shadow.ts";
import {
  type Assertion,
  assertionsIn,
  type Facts,
  helperAssertions,
  lineOf,
  type Mark,
  type Test,
} from "./facts.ts";
import { assertingHelpers, reached } from "./helpers.ts";
import { likeness, Matching, Pool, shingles } from "./matching.ts";
import { labelOf, matchMarks, placeOf } from "./marks.ts";
import type { Signal, SignalForm, SignalKind } from "./signal.ts";

/** How alike the bodies of two tests must be for one to be the other under a new name. */
const RENAMED = 0.8;
/** The same when the names are alike too. */
const EDITED = 0.5;
/** How a test says that it runs once for each row of a table. */
const TABLE =
  /^[^{]{0,80}\.(each|for)\b|mark\.parametrize|@ParameterizedTest|#\[(rstest|test_case)/;

interface Placed extends Mark {
  file: Facts;
}

/** The assertions that a test, or a file's helpers, lost and did not replace. */
interface Loss {
  file: Facts;
  count: number;
  lost: Assertion[];
  pair?: [Test, Test];
}

/** What a signal concerns: some lines, and perhaps a test. */
interface Concern {
  lines: string;
  test?: Test;
  form?: SignalForm;
}

function signal(kind: SignalKind, file: Facts, at: number, detail: string, on: Concern): Signal {
  const found: Signal = { kind, path: file.path, line: lineOf(file, at), detail };
  if (on.form) found.form = on.form;
  if (on.test) found.test = shown(on.test.name);
  found.fingerprint = sha256(on.lines).slice(0, 16);
  return found;
}

function skipForm({ label }: Mark, isOnOldTest: boolean): SignalForm {
  if (/\bonly\b|^(fit|fdescribe|F[A-Z])/.test(label)) return "only";
  return isOnOldTest ? "old_test" : "new_test";
}

function quoted(text: string): string {
  return `"${clip(oneLine(shown(text)), 80)}"`;
}

function textOf({ file, body, end }: Test): string {
  return file.source.text.slice(body, end);
}

function codeOf({ file, body, end }: Test): string {
  return file.source.code.slice(body, end);
}

/** The old tests that did not become rows of a new table, which would hold every word of each. */
function unfolded(gone: Test[], come: readonly Test[]): Test[] {
  if (gone.length < 2) return gone;
  const wordsOf = (text: string): string[] => text.match(/-?\w+/g) ?? [];
  const tables = come.filter(({ file, start, body }) =>
    TABLE.test(file.source.code.slice(start, body))
  )
    .slice(0, 16).map((test) => ({
      words: new Set(wordsOf(test.file.source.text.slice(test.start, test.end))),
      assertions: assertionsIn(test).length,
    }));
  return gone.filter((test) =>
    !tables.some(({ words, assertions }) =>
      wordsOf(textOf(test)).every((word) => words.has(word)) &&
      assertionsIn(test).length <= assertions
    )
  );
}

/**
 * Compares changed files one at a time, keeping only what found no partner in its own file, and
 * then looks for that in the other files: what only moved raises nothing.
 */
export class Comparer {
  readonly #signals: Signal[] = [];
  readonly #tests = { gone: [] as Test[][], come: [] as Test[][] };
  readonly #marks = {
    skips: { gone: [] as Placed[], come: [] as Placed[] },
    pragmas: { gone: [] as Placed[], come: [] as Placed[] },
    conflicts: { gone: [] as Placed[], come: [] as Placed[] },
  };
  readonly #losses: Loss[] = [];
  readonly #gained: Assertion[][] = [];
  /** Helpers that assert something, in the changed files. */
  readonly #helpers = new Set<string>();
  /** Tests that ran before and are now inside a skipped group, by that group's marker. */
  readonly #covered: [Test, Mark][] = [];
  /** The tests of the new tree that were there before. */
  readonly #oldTests = new Set<Test>();
  readonly #shingles = new WeakMap<Test, [name: Set<string>, body: Set<string>]>();

  /** Takes one changed file. An added one has no `before`, a deleted one no `after`. */
  add(before: Facts | undefined, after: Facts | undefined): void {
    for (const sort of ["skips", "pragmas", "conflicts"] as const) {
      const [old, now] = [before, after].map((file) => file?.[sort].map((m) => ({ ...m, file })));
      const { gone, come } = matchMarks(old ?? [], now ?? [], sort === "pragmas");
      for (const mark of gone) this.#marks[sort].gone.push(mark);
      for (const mark of come) {
        if (!mark.usual || before?.tests.length) this.#marks[sort].come.push(mark);
      }
    }
    const tests = new Matching(before?.tests ?? [], after?.tests ?? []);
    // Groups may repeat a name, and then the body says which test is which.
    if (new Set(tests.gone.map(({ name }) => name)).size < tests.gone.length) {
      tests.by((test) => `${test.name}\0${textOf(test)}`);
    }
    tests.by(({ name }) => name).pairs.forEach((pair) => this.#comparePair(pair));
    this.#tests.gone.push(unfolded(tests.gone, tests.come));
    this.#tests.come.push(tests.come);
    if (after?.isTestCode) this.#compareHelpers(before, after);
  }

  /** The signals of all the files taken. */
  finish(): Signal[] {
    const { gone, come } = this.#matchMovedTests();
    for (const test of come) this.#raiseSkips(test, test.skips.filter(({ usual }) => !usual));
    if (gone.length + this.#losses.length > 0) {
      const gained = [...this.#gained, ...come.map(assertionsIn)].flat();
      const pool = new Pool(gained, ({ text }) => text);
      for (const loss of this.#losses) this.#raiseLoss(loss, pool);
      for (const test of gone) {
        // A test that was split up or merged lives on in its assertions.
        const assertions = assertionsIn(test);
        if (assertions.length > 0 && assertions.every(({ text }) => pool.take(text))) continue;
        const detail = `the test ${quoted(test.name)} is gone`;
        this.#raise("test_deleted", test.file, test.body, detail, { test, lines: textOf(test) });
      }
    }
    const skips = this.#raiseMarks("skips", "test_skipped", (label) => `${label} was added`);
    this.#raiseMarks("pragmas", "check_suppressed", (label) => `${label} was added`);
    this.#raiseMarks("conflicts", "conflict_marker", () => "a merge conflict is not resolved");
    for (const [test, group] of this.#covered) {
      if (skips.some(({ file, at }) => file === test.file && at === group.at)) continue;
      this.#raise(
        "test_skipped",
        test.file,
        test.body,
        `${quoted(test.name)} joined a skipped group`,
        { test, form: "old_test", lines: placeOf(group) + test.name },
      );
    }
    return this.#signals;
  }

  #matchMovedTests(): Matching<Test> {
    const score = (a: Test, b: Test) => this.#sameness(a, b);
    const all = new Matching(this.#tests.gone.flat(), this.#tests.come.flat());
    all.by((test) => `${test.name}\0${textOf(test)}`).by((test) =>
      textOf(test).replace(/\s+/g, "")
    );
    // Likeness is tried within each file first, where an edited test most likely is.
    const free = new Set([...all.gone, ...all.come]);
    const files = this.#tests.gone.map((gone, at) => {
      const [old, now] = [gone, this.#tests.come[at]!].map((list) =>
        list.filter((t) => free.has(t))
      );
      return new Matching(old!, now!).byScore(score);
    });
    const rest = new Matching(files.flatMap(({ gone }) => gone), files.flatMap(({ come }) => come));
    rest.by(({ name }) => name).byScore(score);
    for (const { pairs } of [all, ...files, rest]) pairs.forEach((pair) => this.#comparePair(pair));
    return rest;
  }

  /** 1 or more when `b` is `a` renamed, and perhaps edited. */
  #sameness(a: Test, b: Test): number {
    const [[nameA, bodyA], [nameB, bodyB]] = [this.#shinglesOf(a), this.#shinglesOf(b)];
    return likeness(bodyA, bodyB) / (likeness(nameA, nameB) >= 0.7 ? EDITED : RENAMED);
  }

  #shinglesOf(test: Test): [Set<string>, Set<string>] {
    const known = this.#shingles.get(test) ?? [shingles(test.name), shingles(textOf(test))];
    this.#shingles.set(test, known);
    return known;
  }

  #comparePair([before, after]: [Test, Test]): void {
    this.#oldTests.add(after);
    if (after.skips.length > 0) {
      this.#raiseSkips(after, new Matching(before.skips, after.skips).by(labelOf).come);
    }
    const [was, is] = [before, after].map(({ file, start }) =>
      file.skips.find(({ at, covers = 0 }) => at < start && start < covers)
    );
    if (is && !was && before.skips.length === 0) this.#covered.push([after, is]);
    if (textOf(before) === textOf(after)) return;
    const [old, now] = [assertionsIn(before), assertionsIn(after)];
    this.#gained.push(this.#compareAssertions(before.file, old, now, [before, after]));
  }

  #compareHelpers(before: Facts | undefined, after: Facts): void {
    const [old, now] = [before ? helperAssertions(before) : [], helperAssertions(after)];
    // In a file of tests, a function that none of them uses is not where an assertion lives on.
    const isSupport = after.tests.length + (before?.tests.length ?? 0) === 0;
    const added = this.#compareAssertions(before ?? after, old, now);
    if (added.length > 0) this.#gained.push(isSupport ? added : reached(added, after));
    if (now.length > 0) assertingHelpers(after).forEach((name) => this.#helpers.add(name));
  }

  /** Notes a loss, or returns a gain. */
  #compareAssertions(
    file: Facts,
    old: Assertion[],
    now: Assertion[],
    pair?: [Test, Test],
  ): Assertion[] {
    const count = old.length - now.length;
    if (count === 0) return [];
    const { gone, come } = new Matching(old, now).by(({ text }) => text);
    if (count > 0) this.#losses.push({ file, count, lost: gone, pair });
    return count > 0 ? [] : come;
  }

  #raiseLoss({ file, count, lost, pair }: Loss, gained: Pool<Assertion>): void {
    const unmoved = lost.filter(({ text }) => !gained.take(text));
    const missing = count - (lost.length - unmoved.length);
    if (missing <= 0 || (pair && this.#callsNewHelper(...pair))) return;
    const where = pair ? quoted(pair[1].name) : "test support code";
    const detail = `${where} has ${missing} assertion${missing > 1 ? "s" : ""} fewer`;
    this.#raise("assertions_removed", file, unmoved[0]!.at, detail, {
      test: pair?.[1],
      lines: unmoved.map(({ text }) => text).join("\n"),
    });
  }

  #callsNewHelper(before: Test, after: Test): boolean {
    const [old, now] = [before, after].map((test) => new Set(codeOf(test).match(/\w+(?=\()/g)));
    return [...now!].some((name) => this.#helpers.has(name) && !old!.has(name));
  }

  #raiseSkips(test: Test, skips: Mark[]): void {
    for (const skip of skips) {
      const detail = `${quoted(skip.label)} was added to ${quoted(test.name)}`;
      const form = skipForm(skip, this.#oldTests.has(test));
      const lines = placeOf(skip) + test.name;
      this.#raise("test_skipped", test.file, skip.at, detail, { test, form, lines });
    }
  }

  #raiseMarks(
    sort: "skips" | "pragmas" | "conflicts",
    kind: SignalKind,
    detail: (label: string) => string,
  ): Placed[] {
    const { come } = new Matching(this.#marks[sort].gone, this.#marks[sort].come).by(placeOf);
    for (const mark of come) {
      const form = sort === "skips" ? skipForm(mark, this.#coversOldTest(mark)) : undefined;
      const lines = placeOf(mark);
      this.#raise(kind, mark.file, mark.at, detail(quoted(mark.label)), { form, lines });
    }
    return come;
  }

  #coversOldTest({ file, at, covers }: Placed): boolean {
    const isInside = ({ start }: Test) => covers === undefined || (at < start && start < covers);
    return file.tests.some((test) => isInside(test) && this.#oldTests.has(test));
  }

  #raise(...facts: Parameters<typeof signal>): void {
    this.#signals.push(signal(...facts));
  }
}
