// Runs the squares that can differ, and the runs that show whether they can be believed.
import type { Shadow } from "../git/private_git.ts";
import type { TestResult } from "../runners/results.ts";
import { onlyAddsTests } from "./additions.ts";
import type { Probes } from "./clear.ts";
import type { CopyRunner } from "./copy_runner.ts";
import { CannotExamine, type SquareName } from "./examination.ts";
import type { CopyProof, KeptRuns } from "./kept.ts";
import { disagreements, Run, type Runs } from "./runs.ts";
import { poisoned, type SortedChange } from "./sort.ts";

const DOING: Record<SquareName, string> = {
  baseline: "the old tests on the old code",
  old_tests: "the old tests on the new code",
  new_tests: "the new tests on the old code",
  verify: "the new tests on the new code",
};

/** What {@link Squares} works with. */
export interface SquareParts {
  shadow: Shadow;
  change: SortedChange;
  verify: Run;
  runner: CopyRunner;
  kept: KeptRuns;
}

/** The runs of one examination. No tree runs twice unless a second run is asked for. */
export class Squares implements Probes {
  /** Tests that passed and failed on the same files, by their identities. */
  readonly flaky = new Map<string, TestResult>();
  /** Tests that pass in the user's folder and not in a copy, by their identities. */
  readonly homebound = new Map<string, TestResult>();
  readonly #parts: SquareParts;
  /** The run that stands for each tree. */
  readonly #runs = new Map<string, Run>();
  /** Every run that was made in the copy, by its tree. */
  readonly #inCopy = new Map<string, Run[]>();
  #oldTestsLeftOut = false;

  constructor(parts: SquareParts) {
    this.#parts = parts;
    this.#runs.set(parts.change.trees.verify, parts.verify);
  }

  /** The four squares as they stand. */
  get runs(): Runs {
    const { change: { trees }, verify } = this.#parts;
    return {
      baseline: this.#runs.get(trees.baseline) ?? verify,
      old_tests: this.#oldTestsLeftOut ? verify : this.#runs.get(trees.old_tests) ?? verify,
      new_tests: this.#runs.get(trees.new_tests),
      verify,
    };
  }

  get hasPassedInCopy(): boolean {
    return [...this.#inCopy.values()].flat().some((run) => run.isGreen);
  }

  /** The run that stands for a square, if it has one. */
  runOf(name: SquareName): Run | undefined {
    return this.#runs.get(this.#parts.change.trees[name]);
  }

  /** Runs each square whose result is not known already. */
  async fill(): Promise<void> {
    const { change, kept, verify } = this.#parts;
    const { trees, code, tests, now } = change;
    const known = await kept.run(trees.baseline);
    if (known) this.#share(trees.baseline, new Run(known, "kept"));
    const baseline = await this.#square("baseline");

    // If no old test was touched and none failed, verify has just run them all as they were written.
    const allRanAgain = verify.hasResults && baseline.having("passed")
      .every(([key, test]) => verify.fateOf(key, test) === "passed");
    this.#oldTestsLeftOut = baseline.isGreen && allRanAgain && onlyAddsTests(change, verify);
    if (!this.#oldTestsLeftOut) {
      if (code.length === 0 && baseline.isGreen) this.#share(trees.old_tests, baseline);
      await this.#square("old_tests");
    }
    if (code.length > 0 && tests.some((path) => now.files.has(path))) {
      await this.#square("new_tests");
    }
  }

  /** Shows that verify can pass in a copy. `afresh` asks for a run, whatever is known. */
  async proveItWorks(known: CopyProof, afresh: boolean): Promise<void> {
    const { change: { trees }, verify } = this.#parts;
    const needsNoCopy = this.#inCopy.size === 0 && this.runs.baseline.isGreen;
    const isShown = known.works || this.hasPassedInCopy || needsNoCopy;
    if (this.#inCopy.has(trees.verify) || (isShown && !afresh)) return;

    const text = "checking that verify passes in a copy";
    let control = await this.#runInCopy(trees.verify, "proof", text);
    const differences = disagreements(verify, control);
    if (!control.isGreen || differences.length > 0) {
      const first = control;
      control = await this.#runInCopy(trees.verify, "rerun", `${text}, again`);
      for (const [key, test] of disagreements(first, control)) this.flaky.set(key, test);
      if (first.isGreen !== control.isGreen && this.flaky.size === 0) throw unsteady();
    }
    for (const [key, test] of differences.concat(disagreements(verify, control))) {
      const failedAtHome = verify.fateOf(key, test) === "failed";
      if (!this.flaky.has(key)) (failedAtHome ? this.flaky : this.homebound).set(key, test);
    }
    const partlyWorks = this.homebound.size + this.flaky.size > 0 &&
      control.having("passed").length > 0;
    if (control.isGreen || partlyWorks) return;
    const why = control.record.complaint ?? `exit code ${control.record.exitCode}`;
    throw new CannotExamine({
      cause: `verify passes in your folder but fails in a copy of it (${why})`,
      mend: "have it use only files inside the repository, by relative paths, or pass --no-examine",
    });
  }

  /** Whether verify runs the copy's code. Without that, a copy's result may be the original's. */
  async runsOwnCode(known: CopyProof): Promise<boolean> {
    const { change: { trees, code, subjects } } = this.#parts;
    if (code.length === 0 || subjects.length === 0 || known.runsOwnCode) return true;
    const last = (tree: string) => this.#inCopy.get(tree)?.at(-1);
    const pairs = [
      [last(trees.baseline), last(trees.old_tests)],
      [last(trees.new_tests), last(trees.verify)],
      // The old tests pass on the old code, and the new ones, which pass on the new code, do not.
      [last(trees.new_tests), this.runs.baseline.isGreen ? this.#parts.verify : undefined],
    ];
    const isSteady = this.flaky.size + this.homebound.size === 0;
    const differs = pairs.some(([onOld, onNew]) =>
      onOld && onNew && onOld.isGreen !== onNew.isGreen
    );
    return (differs && isSteady) || await this.canFail();
  }

  async canFail(): Promise<boolean> {
    const { trees, subjects } = this.#parts.change;
    return subjects.length > 0 && await this.#notices(trees.verify, subjects, this.#parts.verify);
  }

  reaches(path: string): Promise<boolean> {
    return this.#notices(this.#parts.change.trees.old_tests, [path], this.runs.old_tests);
  }

  /** Runs some squares a second time, and sets aside the tests whose result then differs. */
  async rerun(names: readonly SquareName[]): Promise<void> {
    const { trees } = this.#parts.change;
    for (const name of names) {
      const first = this.#runs.get(trees[name]);
      if (!first || first.origin === "user" || this.#inCopy.get(trees[name])?.length === 2) {
        continue;
      }
      const second = await this.#runInCopy(trees[name], "rerun", `running ${DOING[name]} again`);
      if (second.record.exitCode === null) throw tooSlow(name);
      const differences = disagreements(first, second);
      for (const [key, test] of differences) this.flaky.set(key, test);
      if (first.isGreen !== second.isGreen && differences.length === 0) {
        if (first.origin !== "kept") throw unsteady();
      }
      if (first.origin === "kept" || second.isGreen) this.#runs.set(trees[name], second);
    }
  }

  #share(tree: string, run: Run): void {
    if (!this.#runs.has(tree)) this.#runs.set(tree, run);
  }

  async #square(name: SquareName): Promise<Run> {
    const tree = this.#parts.change.trees[name];
    const run = this.#runs.get(tree) ?? await this.#runInCopy(tree, name, `running ${DOING[name]}`);
    // New tests that hang on the old code have noticed the change. Anywhere else, nothing is shown.
    if (run.record.exitCode === null && name !== "new_tests") throw tooSlow(name);
    this.#runs.set(tree, run);
    return run;
  }

  /** Whether breaking some files makes the command do worse than it did in `sound`. */
  async #notices(tree: string, paths: readonly string[], sound: Run): Promise<boolean> {
    const broken = await poisoned(this.#parts.shadow, tree, paths);
    const run = this.#inCopy.get(broken)?.[0] ??
      await this.#runInCopy(broken, "proof", "checking that verify notices broken files");
    if (this.homebound.size === 0) return !run.isGreen;
    return disagreements(sound, run).some(([key]) => !this.homebound.has(key));
  }

  async #runInCopy(tree: string, step: SquareName | "proof" | "rerun", text: string): Promise<Run> {
    const run = await this.#parts.runner.run(tree, { step, text });
    this.#inCopy.set(tree, [...this.#inCopy.get(tree) ?? [], run]);
    return run;
  }
}

function tooSlow(name: SquareName): CannotExamine {
  return new CannotExamine({
    cause: `the run of ${DOING[name]} did not end in time, or was killed`,
    mend: "if it does not hang there, raise --verify-timeout",
  });
}

function unsteady(): CannotExamine {
  return new CannotExamine({
    cause: "verify is flaky: it both passed and failed on the same files",
    mend: "mend the flaky test, or set test_report so that it can be named and set aside",
  });
}
