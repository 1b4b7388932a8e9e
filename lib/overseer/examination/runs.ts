// What the verify command did on one tree, and what that says about one test.
import {
  byIdentity,
  type TestOutcome,
  type TestResult,
  type TestResults,
} from "../runners/results.ts";
import { keptFromStarting, type SelectionOutcome } from "../runners/selection.ts";
import type { Square } from "./examination.ts";

/** One run of the verify command. */
export interface RunRecord {
  exitCode: number | null;
  durationMs: number;
  tests: TestResults | null;
  /** Set when the runner left tests out, as it was asked to. */
  selection?: SelectionOutcome;
  /** For one of our own runs that failed: the line of its output that best says why. */
  complaint?: string;
}

/** What became of a test in a run. `unloaded` says that its file failed before it could start. */
export type Outcome = TestOutcome | "unloaded" | "absent";

const NAMED_FAILURES = 20;

/** A run, with its tests by their identities. */
export class Run {
  readonly record: RunRecord;
  readonly tests: Map<string, TestResult>;
  /** The files and suites that could not be loaded. */
  readonly unloaded: TestResult[];

  constructor(record: RunRecord) {
    const all = record.selection?.results ?? record.tests?.tests ?? [];
    this.record = record;
    this.tests = byIdentity(all.filter((test) => !test.unloaded));
    this.unloaded = all.filter((test) => test.unloaded);
  }

  /** Stands for a selection that holds no test. Nothing was run. */
  static empty(): Run {
    const selection = { honoured: true, narrowed: true, results: [], missing: [] };
    return new Run({ exitCode: 0, durationMs: 0, tests: null, selection });
  }

  get isGreen(): boolean {
    return this.record.exitCode === 0;
  }

  /** Whether it was a run of some tests only. A test that it lacks may then still exist. */
  get isPartial(): boolean {
    return this.record.selection !== undefined;
  }

  /** Whether it has more to tell than its exit code. */
  get hasResults(): boolean {
    return this.tests.size + this.unloaded.length > 0;
  }

  /** The tests that failed, and the files that could not be loaded. */
  get failures(): TestResult[] {
    return [...this.unloaded, ...this.having("failed").map(([, test]) => test)];
  }

  /** The tests that ended in one of these ways, with their identities. */
  having(...outcomes: TestOutcome[]): [string, TestResult][] {
    return [...this.tests].filter(([, test]) => outcomes.includes(test.outcome));
  }

  /** The failure to load that kept `test` from starting, if there was one. */
  loadFailureOf(test: TestResult): TestResult | undefined {
    return this.unloaded.find((failure) => keptFromStarting(failure, test));
  }

  /** What became of a test that another run knows by `key`. */
  outcomeOf(key: string, test: TestResult): Outcome {
    return this.tests.get(key)?.outcome ?? (this.loadFailureOf(test) ? "unloaded" : "absent");
  }

  /** The run as a report shows it. */
  toSquare(source: Square["source"]): Square {
    const counts = {
      passed: this.having("passed").length,
      failed: this.failures.length,
      skipped: this.having("skipped").length,
    };
    return {
      source,
      exit_code: this.record.exitCode,
      duration_ms: this.record.durationMs,
      counts: this.hasResults ? counts : null,
      failed: this.failures.slice(0, NAMED_FAILURES).map((test) => test.name),
      ...this.isPartial && { selected: true },
    };
  }
}

/** The runs of an examination. The first four are of the same tests: those that the change touches. */
export interface Runs {
  /** The old tests on the old code. */
  baseline: Run;
  /** The old tests on the new code. It is `control` where that ran them as they were written. */
  old_tests: Run;
  /** The new tests on the old code. Undefined when there is no new test to try. */
  new_tests: Run | undefined;
  /** The new tests on the new code, in the sandbox. */
  control: Run;
  /** Some tests that the change does not touch, on the old code. Verify ran them on the new. */
  untouched: Run;
  /** Verify's own run, in the user's folder. */
  verify: Run;
}

/** Whether a test failed, by itself or with its file. */
export function isFailure(outcome: Outcome): boolean {
  return outcome === "failed" || outcome === "unloaded";
}

/** The tests that two runs both know and that ended differently, with their identities. */
export function disagreements(first: Run, second: Run): [string, TestResult][] {
  return [...new Map([...first.tests, ...second.tests])].filter(([key, test]) => {
    const outcomes = [first.outcomeOf(key, test), second.outcomeOf(key, test)];
    return outcomes[0] !== outcomes[1] && !outcomes.includes("absent");
  });
}
