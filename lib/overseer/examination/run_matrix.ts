// Runs the pairings of old and new code and tests that can differ, and checks that they can be believed.
import type { PrivateGit } from "../git/private_git.ts";
import type { TestResult } from "../runners/results.ts";
import { onlyAddsTests } from "./additions.ts";
import type { Probes } from "./clear.ts";
import { CannotExamine, type ExaminationProgress, type SquareName } from "./examination.ts";
import type { RunKey, RunLog } from "./run_log.ts";
import { disagreements, Run, type Runs } from "./runs.ts";
import type { Scope, Suite } from "./scope.ts";
import { poisoned, type SortedChange } from "./sort.ts";

/** A run that can be made again. */
export type RunName = Exclude<keyof Runs, "verify">;

const DOING: Record<RunName, string> = {
  baseline: "the old tests on the old code",
  old_tests: "the old tests on the new code",
  new_tests: "the new tests on the old code",
  control: "the new tests on the new code",
  untouched: "untouched tests on the old code",
};

const PAIRING: Record<RunName, SquareName> = {
  baseline: "baseline",
  old_tests: "old_tests",
  new_tests: "new_tests",
  control: "verify",
  untouched: "baseline",
};

/** What {@link RunMatrix} works with. */
export interface MatrixParts {
  privateGit: PrivateGit;
  change: SortedChange;
  suite: Suite;
  verify: Run;
  log: RunLog;
}

/** The runs in which nothing but verify has run. */
export function verifyAlone(verify: Run): Runs {
  const none = Run.empty();
  return {
    baseline: none,
    old_tests: none,
    new_tests: undefined,
    control: none,
    untouched: none,
    verify,
  };
}

function progressOf(name: RunName, attempt = 0): ExaminationProgress {
  if (attempt > 0) return { step: "rerun", text: `running ${DOING[name]} again` };
  return { step: name === "control" ? "proof" : PAIRING[name], text: `running ${DOING[name]}` };
}

/** A selected run that fails and lacks a selected file may have failed for that very reason. */
function isUnusable({ record, isGreen }: Run): boolean {
  return record.selection?.honoured === false && !isGreen;
}

/** The runs of one examination. */
export class RunMatrix implements Probes {
  /** Tests that passed and failed on the same files, by their identities. */
  readonly flaky = new Map<string, TestResult>();
  /** Tests that do not end in the sandbox as they do in verify, by their identities. */
  readonly unsound = new Map<string, TestResult>();
  runs: Runs;
  readonly #parts: MatrixParts;
  #changed: Scope = [];
  #untouched: Scope = [];

  constructor(parts: MatrixParts) {
    this.#parts = parts;
    this.runs = verifyAlone(parts.verify);
  }

  /**
   * Runs the tests that the change touches, in each pairing whose result is not known.
   * `untouched` is what {@link runUntouched} will be given, so that it can start early.
   */
  async runChanged(scope: Scope, untouched: Scope = []): Promise<void> {
    const { change, verify } = this.#parts;
    if (scope.length === 0) return;
    this.#changed = scope;
    await this.#runAhead(untouched);
    const control = await this.#run("control");
    if (!control.isPartial) this.#changed = "all";
    if (isUnusable(control)) return this.runChanged("all");
    await this.#checkControl("control");
    const baseline = await this.#run("baseline");
    if (isUnusable(baseline)) return this.runChanged("all");
    this.runs = { ...this.runs, control, baseline, old_tests: control };

    // If no old test was touched and none failed, the control has just run them as they were written.
    const allRanAgain = verify.hasResults && baseline.having("passed")
      .every(([key, test]) => control.outcomeOf(key, test) === "passed");
    if (!(baseline.isGreen && allRanAgain && onlyAddsTests(change, verify))) {
      const isKnown = change.code.length === 0 && baseline.isGreen;
      this.runs.old_tests = isKnown ? baseline : await this.#run("old_tests");
    }
    if (this.#hasNewTests) this.runs.new_tests = await this.#run("new_tests");
  }

  /** Runs some untouched tests on the old code. What differs from verify is checked on the new. */
  async runUntouched(scope: Scope): Promise<void> {
    const { change, verify } = this.#parts;
    if (this.#changed === "all" || change.code.length === 0) return;
    this.#untouched = this.#lessChanged(scope);
    const untouched = this.runs.untouched = await this.#run("untouched");
    if (!untouched.isPartial) this.#untouched = "all";
    const differs = [...untouched.tests]
      .some(([key, test]) => verify.outcomeOf(key, test) !== test.outcome);
    const failsOtherwise = !untouched.isPartial && untouched.isGreen !== verify.isGreen;
    if (differs || failsOtherwise || untouched.unloaded.length > 0) {
      await this.#checkControl("untouched");
    }
  }

  /** Whether the runs on old code were of the old code, and not of an installed or earlier build. */
  async runsOwnCode(): Promise<boolean> {
    const { code, subjects } = this.#parts.change;
    if (this.#changed.length === 0 || code.length === 0 || subjects.length === 0) return true;
    return this.noticesCode || await this.canFail();
  }

  /** Whether some run has ended differently for no reason but the code. */
  get noticesCode(): boolean {
    const { baseline, old_tests, new_tests, control, untouched, verify } = this.runs;
    const isReliable = (key: string) => !this.flaky.has(key) && !this.unsound.has(key);
    const isSteady = this.flaky.size + this.unsound.size === 0;
    const pairs = [[new_tests, control], [old_tests !== control && baseline, old_tests]] as const;
    return disagreements(untouched, verify).some(([key]) => isReliable(key)) ||
      pairs.some(([onOld, onNew]) =>
        onOld && (disagreements(onOld, onNew).some(([key]) => isReliable(key)) ||
          (isSteady && onOld.isGreen !== onNew.isGreen))
      );
  }

  canFail(): Promise<boolean> {
    return this.#notices("control", this.#parts.change.subjects);
  }

  reaches(path: string): Promise<boolean> {
    return this.#notices("old_tests", [path]);
  }

  /** Makes some runs a second time, and sets aside the tests whose result then differs. */
  async rerun(names: readonly RunName[]): Promise<void> {
    for (const name of names) {
      const first = this.runs[name];
      if (!first || (name === "old_tests" && first.isGreen)) continue;
      const second = await this.#run(name, 1);
      const differences = disagreements(first, second);
      for (const [key, test] of differences) this.flaky.set(key, test);
      if (first.isGreen !== second.isGreen && differences.length === 0) throw unsteady();
      if (second.isGreen) this.runs[name] = second;
    }
  }

  /** Starts the runs that are sure to be needed, side by side. */
  async #runAhead(untouched: Scope): Promise<void> {
    const { change, verify, log } = this.#parts;
    const plan = (name: RunName, scope?: Scope) => ({
      key: this.#keyOf(name, scope),
      progress: progressOf(name),
      // A failure in any other run would set a test aside, or count as an old one.
      mayFail: name === "old_tests" || name === "new_tests",
    });
    const planned = [plan("control"), plan("baseline")];
    if (change.code.length > 0 && !onlyAddsTests(change, verify)) planned.push(plan("old_tests"));
    if (this.#hasNewTests) planned.push(plan("new_tests"));
    if (change.code.length > 0 && this.#changed !== "all") {
      planned.push(plan("untouched", this.#lessChanged(untouched)));
    }
    await log.runAhead(planned);
  }

  get #hasNewTests(): boolean {
    const { code, tests, now } = this.#parts.change;
    return code.length > 0 && tests.some((path) => now.files.has(path));
  }

  #lessChanged(scope: Scope): Scope {
    return scope === "all" ? scope : scope.filter((path) => !this.#changed.includes(path));
  }

  #keyOf(name: RunName, scope = name === "untouched" ? this.#untouched : this.#changed): RunKey {
    const { change, suite } = this.#parts;
    const tests = name === "control" || name === "new_tests" ? change.now : change.old;
    // A file that holds code too may have had no tests, or have none now.
    const isThere = (path: string) =>
      change.tests.includes(path) && change.code.includes(path)
        ? suite.holdsTests(tests, path)
        : tests.files.has(path);
    const select = scope === "all" ? undefined : { files: scope.filter(isThere) };
    return { tree: change.trees[PAIRING[name]], select };
  }

  async #run(name: RunName, attempt = 0): Promise<Run> {
    const run = await this.#parts.log.run(this.#keyOf(name), progressOf(name, attempt), attempt);
    // New tests that hang on the old code have noticed the change. Anywhere else, nothing is shown.
    if (run.record.exitCode === null && name !== "new_tests") throw tooSlow(name);
    return run;
  }

  /** Runs some tests on the new code in the sandbox, and sets aside those that end otherwise than in verify. */
  async #checkControl(name: "control" | "untouched"): Promise<void> {
    const { change, verify, log } = this.#parts;
    const key = { ...this.#keyOf(name), tree: change.trees.verify };
    const text = "checking that the tests end in the sandbox as they do in verify";
    const first = await log.run(key, { step: "proof", text });
    if (first.record.exitCode === null) throw tooSlow("control");
    const isExplained = (run: Run) => run.isGreen || run.isPartial || run.failures.length > 0;
    if (disagreements(verify, first).length === 0 && isExplained(first)) return;

    const second = await log.run(key, { step: "rerun", text: `${text}, again` }, 1);
    for (const [id, test] of disagreements(first, second)) this.flaky.set(id, test);
    if (first.isGreen !== second.isGreen && this.flaky.size === 0) throw unsteady();
    for (const [id, test] of disagreements(verify, second)) {
      if (!this.flaky.has(id)) this.unsound.set(id, test);
    }
    if (isExplained(second)) return;
    const why = second.record.complaint ?? `exit code ${second.record.exitCode}`;
    const where = log.sandbox === "none" ? "a copy of it" : "the sandbox";
    throw new CannotExamine({
      cause: `verify passes in your folder but fails in ${where} (${why})`,
      mend: unsoundAdvice(log),
    });
  }

  /** Whether breaking some files makes a run end worse than it did. */
  async #notices(name: "control" | "old_tests", paths: readonly string[]): Promise<boolean> {
    if (paths.length === 0) return false;
    const { privateGit, log } = this.#parts;
    const sound = this.runs[name];
    // Where the change removed its only test files, the old ones are all that there is to ask.
    const { tree, select } = this.#keyOf(sound.isPartial && !sound.hasResults ? "old_tests" : name);
    const text = "checking that verify notices broken files";
    const key = { tree: await poisoned(privateGit, tree, paths), select };
    const run = await log.run(key, { step: "proof", text });
    if (sound.isGreen) return !run.isGreen;
    return sound.having("passed").some(([id, test]) => run.outcomeOf(id, test) !== "passed");
  }
}

/** What to do about tests that do not end in our runs as they do in verify. */
export function unsoundAdvice({ sandbox }: Pick<RunLog, "sandbox">): string {
  return sandbox === "none"
    ? "have the tests find the project's files by relative paths"
    : 'if the tests need the network or a running server, set "sandbox: false" or pass --no-sandbox';
}

function tooSlow(name: RunName): CannotExamine {
  return new CannotExamine({
    cause: `the run of ${DOING[name]} did not end in time, or was killed`,
    mend: "if it does not hang there, raise --verify-timeout",
  });
}

function unsteady(): CannotExamine {
  return new CannotExamine({
    cause: "verify is flaky: it both passed and failed on the same files",
    mend: "fix the flaky test, or set test_report so that it can be named and set aside",
  });
}
