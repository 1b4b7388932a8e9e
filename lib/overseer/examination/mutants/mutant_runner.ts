// Runs the tests on edited files, within the time that mutants have.
import { isDeepStrictEqual } from "node:util";
import { unsoundAdvice } from "../run_matrix.ts";
import { CannotExamine, type RunPlace } from "../examination.ts";
import { disagreements, Run } from "../runs.ts";
import type { Scope } from "../scope.ts";
import { TreeRunner } from "../tree_runner.ts";
import { applied } from "./edits.ts";
import type { Mutant } from "./targets.ts";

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
/** A batch may take as long as this many runs of verify. */
const BATCH_RUNS = 8;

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

function filesWith(mutants: readonly Mutant[]): Map<string, string> {
  return new Map(mutants.map(({ target: { file } }) => {
    const edits = mutants.filter(({ target }) => target.file === file).map(({ edit }) => edit);
    return [file.path, applied(file.text, edits)];
  }));
}

interface Plan {
  verify: Run;
  deadline: number;
  /** The test files that are likeliest to notice. */
  near: readonly string[];
  /** The files that will be mutated, with an edit that changes nothing. */
  touched: ReadonlyMap<string, string>;
}

/** Looks for the sandbox when the first run needs one. Whoever makes one closes it. */
export class MutantRunner {
  readonly #place: RunPlace;
  readonly #plan: Plan;
  #runner: TreeRunner | undefined;
  /** The run of the likeliest test files on the code as it is, unless they are all the tests. */
  #near: Run | undefined;
  /** How long a run with a rebuild takes. */
  #soundMs: number | undefined;
  #isWholeSound = false;

  constructor(place: RunPlace, plan: Plan) {
    this.#place = place;
    this.#plan = plan;
  }

  get count(): number {
    return this.#runner?.count ?? 0;
  }

  /** Whether one more line's runs might leave no time for a run of the whole command. */
  get isShortOfTime(): boolean {
    const { deadline, verify } = this.#plan;
    return deadline - performance.now() <
      4 * Math.max(verify.record.durationMs, this.#soundMs ?? 0);
  }

  /** Runs the likeliest tests on the code as it is, once. True if {@link near} can be used. */
  async start(): Promise<boolean> {
    if (this.#soundMs !== undefined) return this.#near !== undefined;
    const { near, touched, verify } = this.#plan;
    const scope = near.length > 0 ? near : "all";
    let sound = await this.#run(scope, touched);
    this.#soundMs = sound.record.durationMs;
    // A formatter in verify may object to the touch.
    if (!this.#isSound(sound)) sound = await this.#run(scope);
    if (!sound.isPartial) this.#requireSound(sound);
    else if (this.#isSound(sound) && sound.tests.size < verify.tests.size) this.#near = sound;
    return this.#near !== undefined;
  }

  /** Runs the likeliest tests on a mutant. */
  async near(mutant: Mutant): Promise<Reaction> {
    const limitMs = PATIENCE * this.#soundMs! + MARGIN_MS;
    return reactionOf(await this.#run(this.#plan.near, filesWith([mutant]), limitMs), this.#near!);
  }

  /** Runs test files that are written to stop by themselves after `ms`. */
  batch(tests: readonly string[], write: (ms: number) => Map<string, string>): Promise<Run> {
    const { deadline, verify } = this.#plan;
    const verifyMs = verify.record.durationMs;
    const ms = Math.min((deadline - performance.now()) / 3, BATCH_RUNS * verifyMs + MARGIN_MS);
    return this.#run(tests, write(ms), ms + verifyMs + MARGIN_MS);
  }

  /** Runs the whole verify command with all these edits made. */
  async whole(mutants: readonly Mutant[]): Promise<Reaction> {
    const { verify } = this.#plan;
    const [verifyMs, soundMs] = [verify.record.durationMs, this.#soundMs ?? 0];
    const usualMs = this.#near ? verifyMs + soundMs : Math.max(verifyMs, soundMs);
    const run = await this.#run("all", filesWith(mutants), PATIENCE * usualMs + MARGIN_MS);
    const reaction = reactionOf(run, verify);
    if (reaction.outcome === "survived") this.#isWholeSound = true;
    // A test that always fails in the sandbox would seem to notice everything.
    if (!this.#isWholeSound) this.#requireSound(await this.#run("all"));
    return reaction;
  }

  async close(): Promise<void> {
    await this.#runner?.close();
  }

  #isSound(run: Run): boolean {
    const endsAlike = run.isPartial
      ? run.record.selection!.honoured
      : run.isGreen === this.#plan.verify.isGreen;
    return endsAlike && disagreements(this.#plan.verify, run).length === 0;
  }

  #requireSound(run: Run): void {
    this.#isWholeSound = this.#isSound(run);
    if (this.#isWholeSound) return;
    throw new CannotExamine({
      cause: "the tests do not end as in verify even with no line broken",
      mend: unsoundAdvice({ sandbox: this.#runner!.sandbox?.name ?? "none" }),
    });
  }

  /** A run that outlasts `limitMs` hangs. One that the deadline ends shows nothing. */
  async #run(scope: Scope, files?: ReadonlyMap<string, string>, limitMs = Infinity): Promise<Run> {
    this.#runner ??= await TreeRunner.open(this.#place);
    const leftMs = this.#plan.deadline - performance.now();
    if (leftMs <= 0) throw new OutOfTime();
    const timeoutMs = Math.min(leftMs, limitMs);
    const select = scope === "all" ? undefined : { files: scope };
    const { selection, ...result } = await this.#runner.run({ files, select, timeoutMs });
    if (result.timedOut && timeoutMs === leftMs) throw new OutOfTime();
    return new Run({ ...result, selection: selection?.narrowed ? selection : undefined });
  }
}
