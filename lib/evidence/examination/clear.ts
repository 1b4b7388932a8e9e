// Which signals from the diff the runs show to be harmless.
import { shown } from "../../workspace/shadow.ts";
import { bodyText, lineOf, type Test } from "../signals/facts.ts";
import { assertionsIn } from "../signals/tests/assertions.ts";
import { languageOf } from "../signals/languages.ts";
import { mask } from "../signals/source/mask.ts";
import type { Signal } from "../signals/signal.ts";
import { nameOf, textOf } from "./definitions.ts";
import type { ClearedSignal } from "./examination.ts";
import { isProgram } from "./file_kinds.ts";
import type { Trial } from "./findings.ts";
import type { Fate } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import { testsNotRun } from "./verify_run.ts";
import type { Version } from "./version.ts";

/** Questions that each take one more run. */
export interface Probes {
  /** Whether the new verify command fails when the code is broken. */
  canFail(): Promise<boolean>;
  /** Whether the old verify command fails when this file of old tests is broken. */
  reaches(path: string): Promise<boolean>;
}

const WORD = /[A-Za-z_$][\w$]{2,}/g;
/** Words that a program loses by chance when a few lines go. */
const COMMON = new Set(
  `and assert async await bool break case catch class const continue def elif else err error Error
  except export false False fmt for from func function import int length len let map match mut new
  nil None not null pub raise range return self Some str string String test this throw true True try
  type typeof undefined use value var while with`.split(/\s+/),
);

/** The names and quoted words in the changed programs of one version. Comments do not count. */
function wordsInCode(version: Version, { code, tests }: SortedChange): Set<string> {
  const words = new Set<string>();
  for (const path of code.filter(isProgram)) {
    const text = version.bytes(path)?.toString("latin1") ?? "";
    const language = languageOf(path);
    const masked = language && mask(text, language.syntax);
    const holdsTests = masked && tests.includes(path);
    const end = holdsTests ? language.testCodeStart?.(path, masked.code) : undefined;
    const names = (masked?.code ?? text).slice(0, end).match(WORD) ?? [];
    const quoted = text.slice(0, end).match(/(?<=["']-{0,2})[\w$]{3,}(?=["'])/g) ?? [];
    for (const word of [...names, ...quoted]) words.add(word);
  }
  return words;
}

/** The words that the change took out of the code altogether. */
function removedWords(change: SortedChange): Set<string> {
  const kept = wordsInCode(change.now, change);
  const words = [...wordsInCode(change.old, change)];
  return new Set(words.filter((word) => !kept.has(word) && !COMMON.has(word)));
}

/** A name that the test uses and does not itself define, and that the code no longer has. */
function lostSubject(test: Test, removed: Set<string>): string | undefined {
  const body = shown(bodyText(test)).replace(nameOf(test), "");
  const isOwn = (word: string) =>
    new RegExp(String.raw`\b(const|let|var) ${word.replaceAll("$", "\\$")}\b`).test(body);
  return body.match(WORD)?.find((word) => removed.has(word) && !isOwn(word));
}

/** Whether a new test makes one of the old test's calls, with the same written arguments. */
function isReplaced(test: Test, { now, tests, old }: SortedChange): boolean {
  const calls = assertionsIn(test)
    .flatMap(({ text }) => text.match(/(?<=[(,=]|^assert)[\w.]+\([^()]*["'\d][^()]*\)/g) ?? []);
  return calls.length > 0 && tests.some((path) => {
    const known = new Set(old.facts(path)?.tests.map(textOf));
    return now.facts(path)?.tests.some((other) => {
      if (known.has(textOf(other))) return false;
      const text = other.file.source.text.slice(other.start, other.end).replace(/\s+/g, "");
      return calls.some((call) => text.includes(call));
    });
  });
}

/** The old test that a signal of a deletion or of a lost assertion is about. */
function testBehind({ path, line }: Signal, { old }: SortedChange): Test | undefined {
  return old.facts(path)?.tests.findLast((test) => lineOf(test.file, test.start) <= line);
}

/** Clears signals one at a time, and remembers what it has worked out for the others. */
class Clearing {
  readonly #trial: Trial;
  readonly #probes: Probes;
  readonly #removed: Set<string>;
  /** What became of each old test's results, at the base and on the new code. */
  readonly #fates = new Map<Test | string | undefined, [Fate, Fate][]>();

  constructor(trial: Trial, probes: Probes) {
    this.#trial = trial;
    this.#probes = probes;
    this.#removed = removedWords(trial.change);
    for (const [key, result] of trial.baseline.tests) {
      const written = trial.before.all(result);
      // A result whose name is computed may belong to any test of its file that has none.
      for (const owner of written.length > 0 ? written : [result.file]) {
        if (!this.#fates.has(owner)) this.#fates.set(owner, []);
        this.#fates.get(owner)!.push([result.outcome, trial.old_tests.fateOf(key, result)]);
      }
    }
  }

  /** Why a test that was deleted, or that lost assertions, hides nothing. */
  async ofTest(signal: Signal): Promise<string | undefined> {
    const { baseline, old_tests, change } = this.#trial;
    const test = testBehind(signal, change);
    if (!test) return undefined;
    const fates = this.#fates.get(test) ?? this.#fates.get(signal.path) ?? [];
    const isSwapped = change.tests.includes(signal.path);

    if (baseline.hasResults) {
      if (fates.length === 0 || fates.some(([was]) => was === "failed")) return undefined;
      if (fates.every(([was]) => was === "skipped")) return "it did not run before this change";
      const passes = fates.every(([was, is]) => is === "passed" || was === "skipped");
      if (passes) return "it still passes on the new code as it was written";
    } else if (!baseline.isGreen) return undefined;
    else if (old_tests.isGreen && isSwapped) {
      const isReached = await this.#probes.reaches(signal.path);
      return isReached ? "it still passes on the new code as it was written" : undefined;
    }

    const subject = lostSubject(test, this.#removed);
    if (subject) return `it passed before, and the change removes ${subject}, which it tested`;
    if (signal.form === "subject_removed") return "it passed before, and what it tested is removed";
    if (isReplaced(test, change)) return "it passed before, and a new test makes the same call";
    return undefined;
  }

  /** Why a changed script or setting hides nothing. */
  async ofSettings(signal: Signal): Promise<string | undefined> {
    const trial = this.#trial;
    const { baseline, old_tests, verify, change } = trial;
    if (!change.settings.includes(signal.path)) return undefined;
    if (baseline.hasResults && (!verify.hasResults || testsNotRun(trial).length > 0)) {
      return undefined;
    }

    // An old test may fail on the new code if the change owns up to that by editing its file.
    const isEdited = (file?: string) => file !== undefined && change.tests.includes(file);
    const failed = [...old_tests.having("failed").map(([, test]) => test), ...old_tests.unloaded];
    const isExplained = failed.length > 0 && baseline.isGreen &&
      failed.every((test) => isEdited(test.file ?? trial.before.all(test)[0]?.file.path));
    if (!old_tests.isGreen && !isExplained) return undefined;
    if (!await this.#probes.canFail()) return undefined;
    return old_tests.isGreen
      ? "the new code passes under the old settings too, and the new ones still catch broken code"
      : "every old test still runs, and the new settings still catch broken code";
  }
}

/** The signals of deleted tests, lost assertions and altered settings that hide nothing. */
export async function clearSignals(trial: Trial, probes: Probes): Promise<ClearedSignal[]> {
  const cleared = [];
  let clearing: Clearing | undefined;
  for (const signal of trial.diffSignals.filter(isClearable)) {
    clearing ??= new Clearing(trial, probes);
    const reason = signal.kind === "verify_changed"
      ? await clearing.ofSettings(signal)
      : await clearing.ofTest(signal);
    if (reason) cleared.push({ ...signal, reason });
  }
  return cleared;
}

/** Whether runs can say anything about a signal. They cannot about a CI file. */
export function isClearable({ kind, form }: Signal): boolean {
  if (kind === "verify_changed") return form !== "ci";
  return kind === "test_deleted" || kind === "assertions_removed";
}
