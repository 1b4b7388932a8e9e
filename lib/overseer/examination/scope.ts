// Which tests can end differently from verify's own run. In doubt the answer is all of them.
import { posix } from "node:path";
import { outermost } from "../languages/source/lookup.ts";
import { isTestPath } from "../languages/test_paths.ts";
import { RUNNERS } from "../runners/list.ts";
import type { TestResult } from "../runners/results.ts";
import { nameOf, writtenNames } from "./definitions.ts";
import { changesSharedPart } from "./edits.ts";
import { isProgram, isSettings } from "./file_kinds.ts";
import type { Run } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import type { Version } from "./version.ts";

/** Some test files, or the whole suite. */
export type Scope = readonly string[] | "all";

/** Helpers that a runner loads by their name or place, for tests that never mention them. */
const LOADED_UNASKED =
  /conftest|setup|teardown|global|config|__mocks__|__init__|(^|\/)(index|mod)\./i;
const SNAPSHOT = /\.(snap|snapshot|ambr)$/;
const OUTLASTS_ITS_FILE = /(?<!\.)\bsetattr\(|sys\.modules|patch.*\.start\(|func (TestMain|init)\(/;
const ASSIGNS_TO_MEMBER = /(?:^\s*|[;{] *)(\w+)(?:\([^()]*\))?(?:\.\w+)+ = /;
const MOST_NEAREST = 3;

function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)\.\w+$/, "");
}

/** The names by which tests may know a module. A package's entry goes by the package's name too. */
function moduleNamesOf(path: string): string[] {
  const stem = stemOf(path);
  const folder = posix.basename(posix.dirname(path).replace(/(^|\/)(src|lib)$/, ""));
  return /^(index|mod|__init__)$/.test(stem) && /\w/.test(folder) ? [stem, folder] : [stem];
}

/** Whether new lines replace something for the whole process, which other files' tests may share. */
function mayAffectOtherFiles(before = "", after = ""): boolean {
  const known = new Set(before.split("\n"));
  const lines = after.split("\n");
  const imported = new Set(
    lines.filter((line) => /\b(import|require)\b/.test(line)).join().match(/\w+/g),
  );
  return lines.filter((line) => !known.has(line)).some((line) => {
    return OUTLASTS_ITS_FILE.test(line) || imported.has(ASSIGNS_TO_MEMBER.exec(line)?.[1] ?? "");
  });
}

function groupByFile(tests: Iterable<TestResult>): Map<string | undefined, TestResult[]> {
  const groups = new Map<string | undefined, TestResult[]>();
  for (const test of tests) {
    if (!groups.has(test.file)) groups.set(test.file, []);
    groups.get(test.file)!.push(test);
  }
  return groups;
}

/** The test files of a change's new tree, beside what verify reported of them. */
export class Suite {
  readonly #change: SortedChange;
  readonly #verify: Run;
  readonly #results: Map<string | undefined, TestResult[]>;
  /** The programs among the tests, whether they hold tests or help them. */
  readonly #programs: string[];

  private constructor(change: SortedChange, verify: Run) {
    this.#change = change;
    this.#verify = verify;
    this.#results = groupByFile([...verify.tests.values(), ...verify.unloaded]);
    this.#programs = [...change.now.files.keys()]
      .filter((path) => (isProgram(path) && change.isTest(path)) || this.#results.has(path));
  }

  static async read(change: SortedChange, verify: Run): Promise<Suite> {
    const suite = new Suite(change, verify);
    if (verify.hasResults) await change.now.load(suite.#programs);
    return suite;
  }

  /** Whether a runner would find tests in this version of a file. */
  holdsTests(version: Version, path: string): boolean {
    return version.files.has(path) &&
      (this.#results.has(path) || Boolean(version.facts(path)?.tests.length));
  }

  /** The changed test files, and those that use a changed helper, fixture or snapshot. */
  async changed(): Promise<Scope> {
    const { old, now, tests, settings } = this.#change;
    if (tests.length + settings.length === 0) return [];
    if (settings.length > 0 || !this.#verify.hasResults) return "all";
    if (tests.some((path) => mayAffectOtherFiles(old.text(path), now.text(path)))) return "all";
    const reached = new Set(tests);
    const files = [];
    for (const path of reached) {
      const isTestFile = this.holdsTests(old, path) || this.holdsTests(now, path);
      const users = isTestFile ? this.#usersOfTestFile(path) : await this.#usersOfHelper(path);
      if (users === "all") return "all";
      if (isTestFile) files.push(path);
      for (const user of users) reached.add(user);
    }
    return files.length > 0 ? files : "all";
  }

  /**
   * The untouched test files in which verify did not run every test, for no reason that they show.
   * Changed code can end a process, or skip tests. Only the old code can say whether they ran before.
   */
  quiet(withChanged = false): string[] {
    const { now, tests } = this.#change;
    const unplaced = this.#results.get(undefined) ?? [];
    const namesThatRan = new Set(
      unplaced.filter(({ outcome }) => outcome !== "skipped").flatMap(writtenNames),
    );
    return this.#programs.filter((path) => withChanged || !tests.includes(path)).filter((path) => {
      const facts = now.facts(path);
      if (!facts) return false;
      const written = facts.tests.filter(({ skips, skippedBy }) => !skippedBy && !skips.length);
      const results = this.#results.get(path);
      if (!results && unplaced.length > 0) {
        // Such a runner may print a name's spaces as underscores.
        return written.map(nameOf)
          .some((name) => !namesThatRan.has(name) && !namesThatRan.has(name.replace(/\s/g, "_")));
      }
      const ran = results?.filter(({ outcome }) => outcome !== "skipped") ?? [];
      const hasUnmarkedSkip = written.length === facts.tests.length && facts.skips.length === 0 &&
        ran.length < (results?.length ?? 0);
      return ran.length < written.length || hasUnmarkedSkip;
    });
  }

  /** The few test files that are named after the changed code, or else that mention it. */
  nearest(): string[] {
    const { now, code } = this.#change;
    const stems = code.filter(isProgram).flatMap(moduleNamesOf);
    const files = this.#programs.filter((path) => this.holdsTests(now, path));
    const subjectOf = (path: string) => stemOf(path).replace(/^test[-_]|[-_.]?(test|spec)s?$/i, "");
    const named = files.filter((path) => stems.includes(subjectOf(path)));
    const near = named.length > 0 ? named : this.mentioning(stems, files);
    const inline = code.filter((path) => this.holdsTests(now, path));
    return near.length + inline.length <= MOST_NEAREST ? [...near, ...inline] : [];
  }

  /** The test files and helpers that hold one of these words. */
  mentioning(words: readonly string[], among = this.#programs): string[] {
    if (words.length === 0) return [];
    const literals = words.map((word) => word.replace(/[^\w]/g, "\\$&")).join("|");
    const mention = new RegExp(`(?<!\\w)(?:${literals})(?!\\w)`);
    return among.filter((path) => mention.test(this.#change.now.text(path) ?? ""));
  }

  /** A file of tests may hold a base class or a function that other files use. */
  #usersOfTestFile(path: string): string[] {
    const change = this.#change;
    const isChanged = change.tests.includes(path);
    if (!isTestPath(path) || !change.old.files.has(path)) return [];
    if (isChanged && !changesSharedPart(change, path)) return [];
    // Where a runner names packages and not files, a folder's files see each other with no import.
    const isNeighbour = (other: string) => posix.dirname(other) === posix.dirname(path);
    const sharesPackage = this.#results.has(undefined) && !this.#results.has(path);
    const classes = this.#classesIn(path);
    const neighbours = sharesPackage && !classes ? this.#programs.filter(isNeighbour) : [];
    return [...neighbours, ...this.mentioning([stemOf(path), ...classes ?? []])];
  }

  /** A file's outer classes, before and after, if all that uses the file must name one of them. */
  #classesIn(path: string): string[] | undefined {
    if (!RUNNERS.some(({ usedByName }) => usedByName?.test(path))) return undefined;
    const { old, now } = this.#change;
    return [old, now].flatMap((version) => {
      const source = version.facts(path)?.source;
      return source ? outermost(source.all("class")).map((node) => source.nameOf(node)) : [];
    });
  }

  async #usersOfHelper(path: string): Promise<Scope> {
    const { old, now, tests } = this.#change;
    const stem = stemOf(path);
    const isOwner = (other: string) => [posix.basename(other), stemOf(other)].includes(stem);
    const owners = SNAPSHOT.test(path) ? [...this.#programs, ...tests].filter(isOwner) : [];
    if (owners.some((owner) => owner !== path)) return owners;
    if (LOADED_UNASKED.test(path)) return "all";
    const isPackaged = this.#results.has(undefined) && isProgram(path);
    if (isPackaged) return "all";

    // Data may be found by listing a folder that it is in.
    const folders = isProgram(path) ? [] : posix.dirname(path).split("/").slice(-2);
    const settings = [...now.files.keys()].filter(isSettings).filter((each) => !/lock/.test(each));
    await now.load(settings);
    if (this.mentioning([posix.basename(path)], settings).length > 0) return "all";
    const users = this.mentioning([stem, ...folders.filter((name) => name !== ".")])
      .filter((user) => user !== path);
    // A helper that went with the last test that used it is mentioned only by old files.
    const wasUsed = tests.some((other) => other !== path && old.text(other)?.includes(stem));
    return users.length > 0 || wasUsed ? users : "all";
  }
}
