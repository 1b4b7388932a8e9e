// What an examination is given, and what it finds.
import type { Env } from "../../base/env.ts";
import type { Workspace } from "../git/workspace.ts";
import type { Signal } from "../git/signal.ts";
import type { TestResults } from "../runners/results.ts";

/** One pairing of code and tests. `baseline` is old with old, and `verify` is new with new. */
export type SquareName = "baseline" | "old_tests" | "new_tests" | "verify";

/** What the verify command did in one pairing. */
export interface Square {
  /** `ran`: just now. `same`: another pairing's run stands for it. Only old records have `kept`. */
  source: "ran" | "kept" | "same";
  /** Null when it timed out or was killed. */
  exit_code: number | null;
  /** How long the run took. */
  duration_ms: number;
  /** Null when the runner gave only an exit code. */
  counts: { passed: number; failed: number; skipped: number } | null;
  /** The names of the first tests that failed. */
  failed: string[];
  /** Set when only the tests that can differ were run. */
  selected?: true;
}

/** Something that could not be shown. It is neither a clean result nor a fault of the change. */
export interface NotExamined {
  /** What could not be shown, and why. */
  cause: string;
  /** What the user can do about it. */
  mend: string;
}

/** A signal from the diff that the runs showed to be harmless. */
export interface ClearedSignal extends Signal {
  /** What the runs showed. */
  reason: string;
}

/** What became of the changed lines that have a mutant. */
export interface MutantCounts {
  /** A test failed or hung. */
  noticed: number;
  /** Verify still passed. */
  survived: number;
  /** No test runs the line. */
  not_run: number;
  /** No mutant of the line could be built. */
  no_result: number;
  /** The time ran out, or the tests could not be run. */
  untried: number;
}

/** How to try mutants. */
export interface Mutation {
  /** The verify commands of a change share it. */
  budget: { seconds: number; spentMs: number };
  /** Where results are kept for later cycles. */
  folder: string;
  /** Whether this verify command is the one that tests a file. */
  covers(path: string): boolean;
}

/** The result of an examination, as plain JSON. */
export interface Examination {
  /** `partial` and `not_examined` come with entries in `not_examined`. */
  status: "examined" | "partial" | "not_examined";
  /** The runners that gave results for each test. Empty when only exit codes were seen. */
  runners: string[];
  /** Null for a pairing that was not needed or could not be run. */
  squares: Record<SquareName, Square | null>;
  /** The signals that the runs raised. */
  signals: Signal[];
  /** Those of the request's signals that the runs cleared. */
  cleared: ClearedSignal[];
  /** The tests whose result changed between two runs of the same files. They raise no signal. */
  flaky: string[];
  /** What could not be shown. */
  not_examined: NotExamined[];
  /** Set when verify ran in a linked worktree, on another checkout's code. Its result is then void. */
  ran_elsewhere?: true;
  /** One sentence on what the runs proved, or "" if they proved nothing. */
  proved: string;
  /** How many new tests fail without the change, if any do. */
  new_tests_failing?: number;
  /** Set when mutants were asked for, and the change could be examined. */
  mutants?: MutantCounts;
  /** How many times the examination ran the verify command. */
  runs: number;
  /** Where it did: `bubblewrap`, `unshare` or `sandbox-exec`, or `none` for an unconfined copy. */
  sandbox?: string;
}

/** A step of an examination that is about to start. */
export interface ExaminationProgress {
  /** `proof` checks that the runs can be believed, and `rerun` looks for flaky tests. */
  step: SquareName | "proof" | "rerun" | "mutant";
  /** The step in a few words, such as "running the old tests on the new code". */
  text: string;
}

/** A work tree and its verify command: all that is needed to run tests on other files. */
export interface RunPlace {
  workspace: Workspace;
  /** The tree that the work tree holds now. */
  tree: string;
  /** The verify command, the folder that it runs in, and the time that each run may take. */
  verify: { command: string; cwd: string; timeoutMs: number };
  /** The project file's `test_report`, as a path from the verify command's folder. */
  testReport?: string;
  /** False to run in an unconfined copy. */
  sandbox?: boolean;
  /** Patterns for the ignored paths that a copy leaves out. */
  noCopy?: readonly string[];
  env: Env;
  signal?: AbortSignal;
}

/** The files as they stood at some time since the base, such as a prompt of a conversation. */
export interface EarlierTests {
  tree: string;
  /** The signals that were read from the diff between that tree and the present one. */
  signals: readonly Signal[];
}

/** A change whose verify command has just run in the user's work tree. */
export interface ExaminationRequest extends RunPlace {
  /** The tree that the change starts from. */
  baseTree: string;
  /** That run, from `runVerify`. If it is red, the examination goes on only if its failures are old. */
  run: { exitCode: number | null; durationMs: number; tests: TestResults | null };
  /** The signals that were read from the diff. Some may come back as cleared. */
  signals: readonly Signal[];
  /** Whether changed code needs a test that fails without it. */
  requireTests?: boolean;
  /** Set to break the changed lines one at a time, and see whether the tests notice. */
  mutation?: Mutation;
  /** Trees since the base whose tests count as old tests too. */
  earlier?: readonly EarlierTests[];
  /** The project file's `tests`: globs for more paths that count as tests. */
  testGlobs?: readonly string[];
  onProgress?(progress: ExaminationProgress): void;
}

/** Thrown when nothing more can be shown. */
export class CannotExamine extends Error {
  readonly gap: NotExamined;

  constructor(gap: NotExamined) {
    super(gap.cause);
    this.gap = gap;
  }
}
