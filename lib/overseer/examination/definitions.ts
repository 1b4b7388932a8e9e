// Finds, in the files, the test that a runner reported.
import { bodyText, type Facts, type Test } from "../languages/facts.ts";
import { likeness, shingles } from "../languages/source/matching.ts";
import { RUNNERS } from "../runners/list.ts";
import { GROUP_SEPARATOR, type TestResult } from "../runners/results.ts";
import type { SortedChange } from "./sort.ts";
import type { Version } from "./version.ts";

/** The files of the languages whose runners name no file. */
const FILELESS = RUNNERS.flatMap(({ testSources }) => testSources ?? []);
const MOST_CANDIDATES = 50;
const LEAST_LIKENESS = 0.7;

/** The names under which a result's test may be written: a row or a subtest has its function's. */
export function writtenNames({ name }: TestResult): string[] {
  const parts = name.split(GROUP_SEPARATOR);
  const endings = parts.map((_, at) => parts.slice(at).join(GROUP_SEPARATOR));
  const bare = /^[\w >]*?(\w+)[[(]/.exec(name.slice(0, 300))?.[1];
  const isGoTest = /^(Test|Example|Fuzz)\w*$/.test(parts[0]!);
  return [...endings, ...bare ? [bare] : [], ...isGoTest ? [parts[0]!] : []];
}

/** The tests that one version's files define, by name. */
export class Definitions {
  readonly #version: Version;
  readonly #renamed: ReadonlyMap<string, string>;
  readonly #byFile = new Map<Facts, Map<string, Test[]>>();
  /** Where to look for a result that names no file. */
  readonly #anywhere = new Map<string, Test[]>();
  readonly #searched = new Set<string>();

  constructor(version: Version, renamed: ReadonlyMap<string, string> = new Map()) {
    this.#version = version;
    this.#renamed = renamed;
  }

  /** Reads the files that may define these tests. Only they can then be found. */
  async load(results: readonly TestResult[]): Promise<void> {
    await this.#version.load(results.flatMap((result) => this.fileOf(result) ?? []));
    const words = results.filter(({ file }) => !file).flatMap(writtenNames)
      .filter((name) => /^\w+$/.test(name));
    for (const path of await this.#version.loadHolding([...new Set(words)], FILELESS)) {
      if (this.#searched.has(path)) continue;
      this.#searched.add(path);
      addByName(this.#anywhere, this.#version.facts(path)?.tests ?? []);
    }
  }

  /** The path that the result's file has in this version. */
  fileOf({ file }: TestResult): string | undefined {
    return file && (this.#renamed.get(file) ?? file);
  }

  /** Every test that is written under the result's name. Empty if its name is computed. */
  all(result: TestResult): Test[] {
    const file = this.fileOf(result);
    const named = file ? this.#named(file) : this.#anywhere;
    return writtenNames(result).map((name) => named?.get(name)).find(Boolean) ?? [];
  }

  #named(path: string): Map<string, Test[]> | undefined {
    const facts = this.#version.facts(path);
    if (facts && !this.#byFile.has(facts)) {
      this.#byFile.set(facts, addByName(new Map(), facts.tests));
    }
    return facts && this.#byFile.get(facts);
  }
}

function addByName(named: Map<string, Test[]>, tests: readonly Test[]): Map<string, Test[]> {
  for (const test of tests) {
    const name = nameOf(test);
    if (!named.has(name)) named.set(name, []);
    named.get(name)!.push(test);
  }
  return named;
}

/** A test's name as its runner prints it. */
export function nameOf(test: Test): string {
  return test.name.replace(/\\(["'`\\])/g, "$1");
}

/** A test as it is written, with its decorators. */
export function textOf({ file, start, end }: Test): string {
  return file.text.slice(start, end);
}

/** A test before and after a change. Either may be missing. */
export interface Rewrite {
  before: Test | undefined;
  after: Test | undefined;
}

/** Of the tests that share a name, the one that was edited is the one of interest. */
export function rewriteOf(before: readonly Test[], after: readonly Test[]): Rewrite {
  const [oldTexts, newTexts] = [before, after].map((tests) => new Set(tests.map(textOf)));
  return {
    before: before.find((test) => !newTexts!.has(textOf(test))) ?? before[0],
    after: after.find((test) => !oldTexts!.has(textOf(test))) ?? after[0],
  };
}

/** The test that an old one became, if the change gave it a new name and kept most of its body. */
export function underNewName(test: Test, { now, renamed }: SortedChange): Test | undefined {
  const bodyOf = (each: Test) => shingles(bodyText(each));
  const { path, tests } = test.file;
  const oldNames = new Set(tests.map(({ name }) => name));
  const body = bodyOf(test);
  const [best] = (now.facts(renamed.get(path) ?? path)?.tests ?? [])
    .filter(({ name }) => !oldNames.has(name))
    .slice(0, MOST_CANDIDATES)
    .map((other) => ({ other, score: likeness(body, bodyOf(other)) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= LEAST_LIKENESS ? best.other : undefined;
}

/** The tests whose text the change edited or removed, as far as the files alone can say. */
export function editedTests({ old, now, tests, renamed }: SortedChange): Rewrite[] {
  return tests.flatMap((path) => {
    const current = now.facts(renamed.get(path) ?? path)?.tests ?? [];
    const texts = new Set(current.map(textOf));
    const named = addByName(new Map(), current);
    return (old.facts(path)?.tests ?? []).filter((test) => !texts.has(textOf(test)))
      .map((before) => ({ before, after: named.get(nameOf(before))?.[0] }));
  });
}
