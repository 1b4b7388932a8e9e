// Runs the tests on one edited file, within the time that mutants have.
import { isDeepStrictEqual } from "node:util";
import { unsoundAdvice } from "../run_matrix.ts";
import { CannotExamine } from "../examination.ts";
import { disagreements, Run } from "../runs.ts";
import type { Scope } from "../scope.ts";
import type { TreeRunner } from "../tree_runner.ts";

/** What the tests made of an edit. `no_result` is one that did not compile, or failed another step. */
export interface Reaction {
  outcome: "noticed" | "survived" | "no_result";
  /** The file of a test that failed, if the runner says. */
  by?: string;
}

/** Thrown when the time for mutants is used up. */
export class OutOfTime extends Error {}

/** A run that takes this many times as long as a sound one, and the margin, hangs. */
const PATIENCE = 3;
const MARGIN_MS = 5000;

function failuresOf(run: Run): string[] {
  return [...run.having("failed").map(([key]) => key), ...run.unloaded.map(({ name }) => name)]
    .sort();
}

/** Compares a run of edited code with one of the code as it is. */
function reactionOf(run: Run, sound: Run): Reaction {
  const { exitCode, tests } = run.record;
  if (exitCode === null) return { outcome: "noticed" };
  const passed = run.having("passed").length;
  const isSame = run.isGreen === sound.isGreen && passed >= sound.having("passed").length &&
    isDeepStrictEqual(failuresOf(run), failuresOf(sound));
  if (isSame) return { outcome: "survived" };
  if (!sound.hasResults) return { outcome: "noticed" };
  const [, failed] = run.having("failed")
    .find(([key, test]) => sound.outcomeOf(key, test) !== "failed") ?? [];
  if (failed) return { outcome: "noticed", by: failed.file };
  const hasCrashed = run.unloaded.length === 0 && Boolean(tests?.unfinished.length) && passed > 0;
  return { outcome: hasCrashed ? "noticed" : "no_result" };
}

export class MutantRunner {
  readonly #runner: TreeRunner;
  readonly #verify: Run;
  readonly #deadline: number;
  /** The files that will be mutated, with an edit that changes nothing. */
  readonly #touched: ReadonlyMap<string, string>;
  /** The likeliest test files and their run on the code as it is, unless they are all the tests. */
  #near: { files: readonly string[]; sound: Run } | undefined;
  #soundMs = 0;
  #isWholeSound = false;

  constructor(
    runner: TreeRunner,
    { verify, deadline, touched }: { verify: Run; deadline: number; touched: Map<string, string> },
  ) {
    this.#runner = runner;
    this.#verify = verify;
    this.#deadline = deadline;
    this.#touched = touched;
  }

  get hasNear(): boolean {
    return this.#near !== undefined;
  }

  /** Runs the likeliest tests on the code as it is. That shows how long a run with a rebuild takes. */
  async start(files: readonly string[]): Promise<void> {
    const scope = files.length > 0 ? files : "all";
    let sound = await this.#run(scope, this.#touched);
    this.#soundMs = sound.record.durationMs;
    // A formatter in verify may object to the touch.
    if (!this.#isSound(sound)) sound = await this.#run(scope);
    if (!sound.isPartial) return this.#requireSound(sound);
    const isAll = sound.tests.size >= this.#verify.tests.size;
    if (this.#isSound(sound) && !isAll) this.#near = { files, sound };
  }

  /** Runs the likeliest tests on an edited file. */
  async near(path: string, text: string): Promise<Reaction> {
    const { files, sound } = this.#near!;
    return reactionOf(await this.#run(files, new Map([[path, text]]), this.#soundMs), sound);
  }

  /** Runs the whole verify command on an edited file. */
  async whole(path: string, text: string): Promise<Reaction> {
    const usualMs = this.#verify.record.durationMs + (this.#near ? this.#soundMs : 0);
    const run = await this.#run("all", new Map([[path, text]]), Math.max(usualMs, this.#soundMs));
    const reaction = reactionOf(run, this.#verify);
    if (reaction.outcome === "survived") this.#isWholeSound = true;
    // A test that always fails in the sandbox would seem to notice everything.
    if (!this.#isWholeSound) this.#requireSound(await this.#run("all"));
    return reaction;
  }

  #isSound(run: Run): boolean {
    const endsAlike = run.isPartial
      ? run.record.selection!.honoured
      : run.isGreen === this.#verify.isGreen;
    return endsAlike && disagreements(this.#verify, run).length === 0;
  }

  #requireSound(run: Run): void {
    this.#isWholeSound = this.#isSound(run);
    if (this.#isWholeSound) return;
    throw new CannotExamine({
      cause: "the tests do not end as in verify even with no line broken",
      mend: unsoundAdvice({ sandbox: this.#runner.sandbox?.name ?? "none" }),
    });
  }

  /** With `usualMs`, a run that hangs is ended. One that the deadline ends shows nothing. */
  async #run(scope: Scope, files?: ReadonlyMap<string, string>, usualMs = Infinity): Promise<Run> {
    const leftMs = this.#deadline - performance.now();
    if (leftMs <= 0) throw new OutOfTime();
    const timeoutMs = Math.min(leftMs, PATIENCE * usualMs + MARGIN_MS);
    const select = scope === "all" ? undefined : { files: scope };
    const { selection, ...result } = await this.#runner.run({ files, select, timeoutMs });
    if (result.timedOut && timeoutMs === leftMs) throw new OutOfTime();
    return new Run({ ...result, selection: selection?.narrowed ? selection : undefined });
  }
}
