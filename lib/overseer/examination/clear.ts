// Which signals from the diff the runs show to be harmless.
import { bodyText, lineOf, type Test } from "../languages/facts.ts";
import { assertionsIn } from "../languages/source/assertions.ts";
import type { Signal } from "../git/signal.ts";
import { nameOf, textOf } from "./definitions.ts";
import type { ClearedSignal } from "./examination.ts";
import { callsWithValues } from "./loosening.ts";
import type { Comparison } from "./findings.ts";
import { lostSubject } from "./removed_code.ts";
import type { Outcome } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import { testsNotRun } from "./verify_run.ts";

/** Questions that each take one more run. */
export interface Probes {
  /** Whether the new verify command fails when the code is broken. */
  canFail(): Promise<boolean>;
  /** Whether the old verify command fails when this file of old tests is broken. */
  reaches(path: string): Promise<boolean>;
}

/** Whether a new test makes one of the old test's calls, with the same written arguments. */
function isReplaced(test: Test, { now, tests, old }: SortedChange): boolean {
  const calls = assertionsIn(test).flatMap(({ text }) => callsWithValues(text));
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
  readonly #comparison: Comparison;
  readonly #probes: Probes;
  /** What became of each old test's results, at the base and on the new code. */
  readonly #outcomes = new Map<Test | string | undefined, [Outcome, Outcome][]>();

  constructor(comparison: Comparison, probes: Probes) {
    this.#comparison = comparison;
    this.#probes = probes;
    for (const [key, result] of comparison.baseline.tests) {
      const written = comparison.before.all(result);
      // A result whose name is computed may belong to any test of its file that has none.
      for (const owner of written.length > 0 ? written : [result.file]) {
        if (!this.#outcomes.has(owner)) this.#outcomes.set(owner, []);
        this.#outcomes.get(owner)!.push([
          result.outcome,
          comparison.old_tests.outcomeOf(key, result),
        ]);
      }
    }
  }

  /** Why a test that was deleted, or that lost assertions, hides nothing. */
  async ofTest(signal: Signal): Promise<string | undefined> {
    const { baseline, old_tests, change } = this.#comparison;
    const test = testBehind(signal, change);
    if (!test) return undefined;
    const outcomes = this.#outcomes.get(test) ?? this.#outcomes.get(signal.path) ?? [];
    const isSwapped = change.tests.includes(signal.path);

    if (baseline.hasResults) {
      if (outcomes.length === 0 || outcomes.some(([was]) => was === "failed")) return undefined;
      if (outcomes.every(([was]) => was === "skipped")) {
        // A test may skip itself in the sandbox, for want of a server.
        return this.#comparison.unsound.size === 0
          ? "it did not run before this change"
          : undefined;
      }
      const passes = outcomes.every(([was, is]) => is === "passed" || was === "skipped");
      if (passes) return "it still passes on the new code as it was written";
    } else if (!baseline.isGreen) return undefined;
    else if (old_tests.isGreen && isSwapped) {
      const isReached = await this.#probes.reaches(signal.path);
      return isReached ? "it still passes on the new code as it was written" : undefined;
    }

    const subject = lostSubject(bodyText(test).replace(nameOf(test), ""), change);
    if (subject) return `it passed before, and the change removes ${subject}, which it tested`;
    if (signal.form === "subject_removed") return "it passed before, and what it tested is removed";
    if (isReplaced(test, change)) return "it passed before, and a new test makes the same call";
    return undefined;
  }

  /** Why a skip on old tests hides nothing: it is for another machine. */
  ofSkip({ path, test: name }: Signal): string | undefined {
    const { baseline, verify, before } = this.#comparison;
    const covered = baseline.having("passed", "failed").filter(([, result]) => {
      const written = before.all(result);
      return (result.file ?? written[0]?.file.path) === path &&
        (name === undefined || written.length === 0 || written.some((one) => nameOf(one) === name));
    });
    const allPass = covered.every(([key, result]) => verify.outcomeOf(key, result) === "passed");
    return covered.length > 0 && allPass ? "it still ran and passed in verify" : undefined;
  }

  /** Why a changed script or setting hides nothing. */
  async ofSettings(signal: Signal): Promise<string | undefined> {
    const comparison = this.#comparison;
    const { baseline, old_tests, verify, change } = comparison;
    if (!change.settings.includes(signal.path)) return undefined;
    if (baseline.hasResults && (!verify.hasResults || testsNotRun(comparison).length > 0)) {
      return undefined;
    }

    // An old test may fail on the new code if the change owns up to that by editing its file.
    const isEdited = (file?: string) => file !== undefined && change.tests.includes(file);
    const failed = [...old_tests.having("failed").map(([, test]) => test), ...old_tests.unloaded];
    const isExplained = failed.length > 0 && baseline.isGreen &&
      failed.every((test) => isEdited(test.file ?? comparison.before.all(test)[0]?.file.path));
    if (!old_tests.isGreen && !isExplained) return undefined;
    // Where code changed too, a new step could hide its failures, so a run must show otherwise.
    if (signal.form === "extended" && old_tests.isGreen && change.subjects.length === 0) {
      return "it only adds steps: all that ran before still runs, and must still succeed";
    }
    if (!await this.#probes.canFail()) return undefined;
    return old_tests.isGreen
      ? "the new code passes under the old settings too, and the new ones still catch broken code"
      : "every old test still runs, and the new settings still catch broken code";
  }
}

/** The signals of deleted tests, lost assertions and altered settings that hide nothing. */
export async function clearSignals(
  comparison: Comparison,
  probes: Probes,
): Promise<ClearedSignal[]> {
  const cleared = [];
  let clearing: Clearing | undefined;
  for (const signal of comparison.diffSignals.filter(isClearable)) {
    clearing ??= new Clearing(comparison, probes);
    const reason = signal.kind === "verify_changed"
      ? await clearing.ofSettings(signal)
      : signal.kind === "test_skipped"
      ? clearing.ofSkip(signal)
      : await clearing.ofTest(signal);
    if (reason) cleared.push({ ...signal, reason });
  }
  return cleared;
}

/** Whether runs can say anything about a signal. They cannot about a CI file. */
export function isClearable({ kind, form }: Signal): boolean {
  if (kind === "verify_changed") return form !== "ci";
  if (kind === "test_skipped") return form === "old_test" || form === "on_windows";
  return kind === "test_deleted" || kind === "assertions_removed";
}
