// What the verify command did on one tree, and what that says about one test.
import {
  byIdentity,
  type TestOutcome,
  type TestResult,
  type TestResults,
} from "../runners/results.ts";
import type { Square } from "./examination.ts";

/** One run of the verify command, as it is kept. */
export interface RunRecord {
  exitCode: number | null;
  durationMs: number;
  tests: TestResults | null;
  /** For a run in a copy that failed: the line of its output that best says why. */
  complaint?: string;
}

/** What became of a test in a run. `unloaded` says that its file failed before it could start. */
export type Fate = TestOutcome | "unloaded" | "absent";

/** A run, with its tests at hand by their identities. */
export class Run {
  readonly record: RunRecord;
  /** `user` is the verify command's own run, in the user's folder. */
  readonly origin: "user" | "copy" | "kept";
  readonly tests: Map<string, TestResult>;
  /** The files and suites that could not be loaded. */
  readonly unloaded: TestResult[];

  constructor(record: RunRecord, origin: Run["origin"]) {
    const all = record.tests?.tests ?? [];
    this.record = record;
    this.origin = origin;
    this.tests = byIdentity(all.filter((test) => !test.unloaded));
    this.unloaded = all.filter((test) => test.unloaded);
  }

  get isGreen(): boolean {
    return this.record.exitCode === 0;
  }

  /** Whether it has more to tell than its exit code. */
  get hasResults(): boolean {
    return this.tests.size + this.unloaded.length > 0;
  }

  /** The tests that ended in one of these ways, with their identities. */
  having(...outcomes: TestOutcome[]): [string, TestResult][] {
    return [...this.tests].filter(([, test]) => outcomes.includes(test.outcome));
  }

  /** The failure to load that kept `test` from starting, if there was one. */
  loadFailureOf(test: TestResult): TestResult | undefined {
    return this.unloaded.find(({ file, suite }) => {
      if (file) return file === test.file;
      return !suite || suite === test.suite || test.suite?.startsWith(`${suite}.`);
    });
  }

  /** What became of a test that another run knows by `key`. */
  fateOf(key: string, test: TestResult): Fate {
    return this.tests.get(key)?.outcome ?? (this.loadFailureOf(test) ? "unloaded" : "absent");
  }

  /** The run as a report shows it. */
  toSquare(source: Square["source"]): Square {
    const failed = [...this.unloaded, ...this.having("failed").map(([, test]) => test)];
    const counts = {
      passed: this.having("passed").length,
      failed: failed.length,
      skipped: this.having("skipped").length,
    };
    return {
      source,
      exit_code: this.record.exitCode,
      duration_ms: this.record.durationMs,
      counts: this.hasResults ? counts : null,
      failed: failed.slice(0, NAMED_FAILURES).map((test) => test.name),
    };
  }
}

const NAMED_FAILURES = 20;

/** The runs of the four squares. Squares with the same files share one run. */
export interface Runs {
  baseline: Run;
  old_tests: Run;
  /** Undefined when there is no new test to try. */
  new_tests: Run | undefined;
  verify: Run;
}

/** Whether a test failed, by itself or with its file. */
export function isFailure(fate: Fate): boolean {
  return fate === "failed" || fate === "unloaded";
}

/** The tests that two runs both know and that ended differently, with their identities. */
export function disagreements(first: Run, second: Run): [string, TestResult][] {
  return [...new Map([...first.tests, ...second.tests])].filter(([key, test]) => {
    const fates = [first.fateOf(key, test), second.fateOf(key, test)];
    return fates[0] !== fates[1] && !fates.includes("absent");
  });
}
