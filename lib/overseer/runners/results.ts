// What a run of the verify command says about each test.

/** How one test ended. An expected failure and a test that is still to do count as `skipped`. */
export type TestOutcome = "passed" | "failed" | "skipped";

/** One test in one run. Its texts come from the project, so treat them as untrusted. */
export interface TestResult {
  /** The test's name, after the names of its groups: `rates > rounds up`. */
  name: string;
  /** Its file, from the root of the work tree, where the runner says. */
  file?: string;
  /** Its package or test program, from a runner that names no file. */
  suite?: string;
  /** From 1, where the runner says. */
  line?: number;
  /** How it ended. */
  outcome: TestOutcome;
  /** The start of the runner's words about a failure. */
  message?: string;
  /**
   * Set when this stands for a file or suite that could not be loaded or compiled.
   * With neither, it stands for all the tests.
   */
  unloaded?: true;
  /** Set when it failed on an exception or a crash that was not an assertion, if the runner says. */
  errored?: true;
}

/** The results of one run of the verify command. */
export interface TestResults {
  /** The runners that reported, such as `pytest`. */
  runners: string[];
  /** Every test that was reported. */
  tests: TestResult[];
  /** The runners that started and never reached their end. */
  unfinished: string[];
  /** Why some results may be missing, such as a `test_report` that was not written. */
  gaps: string[];
}

/** The tests that failed in a run. A run with no results has none. */
export function failedTests(results: TestResults | null | undefined): TestResult[] {
  return results?.tests.filter((test) => test.outcome === "failed") ?? [];
}

/** What one run of one runner reported. */
export interface RunnerReport {
  runner: string;
  /** Their files are absolute, or start at the folder of the verify command. */
  tests: TestResult[];
  /** Whether it reached its end. */
  finished: boolean;
  /** For a runner that names no files: whether a test comes from one of the selected files. */
  isInFile?(test: TestResult, file: string): boolean;
}

/** What joins the names of a test's groups and its own. */
export const GROUP_SEPARATOR = " > ";

/**
 * Keys each test by its place and name. Tests that share both may end in any order, as one file in
 * two projects does, so they are numbered by outcome, with the failures last.
 */
export function byIdentity(tests: readonly TestResult[]): Map<string, TestResult> {
  const keyOf = (test: TestResult) => `${test.file ?? test.suite ?? ""}\0${test.name}`;
  const seen = new Map<string, number>();
  const numbers: number[] = [];
  for (const outcome of ["passed", "skipped", "failed"]) {
    tests.forEach((test, at) => {
      if (test.outcome !== outcome) return;
      numbers[at] = seen.get(keyOf(test)) ?? 0;
      seen.set(keyOf(test), numbers[at] + 1);
    });
  }
  return new Map(tests.map((test, at) => [`${keyOf(test)}\0${numbers[at]}`, test]));
}
