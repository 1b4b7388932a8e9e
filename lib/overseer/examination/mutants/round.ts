// Looks for one survivor on each line. A few tests are enough to notice a mutant, so they screen
// them all. Only the whole verify command shows that none does, so it confirms what they pass.
import { counted } from "../../../base/text/counted.ts";
import type { Batch } from "./batch/batch.ts";
import { type Edit, overlap } from "./edits.ts";
import type { KeptResults, Result } from "./kept.ts";
import type { MutantRunner, Reaction } from "./mutant_runner.ts";
import { runsOnlyAfter, type Tried } from "./notes.ts";
import type { Mutant, Target } from "./targets.ts";

interface Tools {
  runner: MutantRunner;
  batch: Batch;
  kept: KeptResults;
  say(text: string): void;
}

/** How many mutants of one line may cost a run of their own. */
const MOST_RUNS = 3;
const BATCH_SIZE = 120;
/** Time may run out, so this many suspects are confirmed before more are sought. */
const MOST_SUSPECTS = 8;

export class Round {
  readonly #tools: Tools;
  readonly #targets: readonly Target[];
  /** What is settled. A line's stop is `noticed` if a test reaches it. */
  readonly #results = new Map<Edit, Result>();
  /** The edits that the nearest tests pass, and that the whole command has yet to run. */
  readonly #suspects = new Set<Edit>();

  constructor(targets: readonly Target[], tools: Tools) {
    this.#targets = targets;
    this.#tools = tools;
    for (const target of targets) {
      for (const edit of target.edits) {
        const result = tools.kept.find(target, edit);
        if (result) this.#results.set(edit, result);
      }
    }
  }

  /** The lines that have a result. One with a suspect has none yet. */
  get tried(): Tried[] {
    return this.#targets.flatMap((target) => {
      const known = this.#known(target);
      const noticed = known.find(({ outcome }) => outcome === "noticed");
      return this.#finding(target) ?? (this.#suspect(target) ? [] : noticed ?? known[0] ?? []);
    });
  }

  /** Each pass gives a line one more run of its own, so that every line gets a first. */
  async tryAll(): Promise<void> {
    for (let pass = 1; pass <= MOST_RUNS || this.tried.length < this.#targets.length; pass++) {
      await this.#tryBatches();
      for (const target of this.#targets) {
        const edit = target.edits.slice(0, Math.min(pass, MOST_RUNS)).find((edit) =>
          this.#isNew(edit)
        );
        if (!edit || this.#finding(target) || this.#suspect(target)) continue;
        const isDue = this.#tools.runner.isShortOfTime || this.#waiting().length >= MOST_SUSPECTS;
        if (isDue) await this.#confirm(this.#waiting());
        if (!this.#finding(target)) await this.#tryAlone({ target, edit });
      }
      await this.#confirm(this.#waiting());
    }
  }

  #isNew(edit: Edit): boolean {
    return !this.#results.has(edit) && !this.#suspects.has(edit);
  }

  #known(target: Target): Tried[] {
    return target.edits.filter((edit) => this.#results.has(edit))
      .map((edit) => ({ ...this.#results.get(edit)!, target, edit }));
  }

  #finding(target: Target): Tried | undefined {
    return this.#known(target).find(({ outcome }) => ["survived", "not_run"].includes(outcome));
  }

  #suspect(target: Target): Edit | undefined {
    if (!target.edits.some((edit) => this.#suspects.has(edit))) return undefined;
    return [target.stop, ...target.edits].find((edit) => edit && this.#suspects.has(edit));
  }

  /** The next suspect of each line that has no finding. */
  #waiting(): Mutant[] {
    return this.#targets.flatMap((target) => {
      const edit = this.#suspect(target);
      return edit && !this.#finding(target) ? { target, edit } : [];
    });
  }

  async #settle({ target, edit }: Mutant, result: Result): Promise<void> {
    this.#suspects.delete(edit);
    this.#results.set(edit, result);
    if (edit !== target.stop) return this.#tools.kept.keep(target, edit, result);
    if (result.outcome !== "survived") return;
    for (const each of this.#targets) {
      if (each !== target && !runsOnlyAfter(target, each)) continue;
      await this.#settle({ target: each, edit: each.edits[0]! }, { outcome: "not_run" });
    }
  }

  async #screened(mutant: Mutant, reaction: Reaction): Promise<void> {
    if (reaction.outcome === "survived") this.#suspects.add(mutant.edit);
    else await this.#settle(mutant, reaction);
  }

  /** The new mutants of the next lines, with their stops. Every line's first comes before a second. */
  #nextBatch(): Mutant[] {
    const mutants = [];
    for (const target of this.#targets) {
      const takes = (edit: Edit) => this.#isNew(edit) && this.#tools.batch.takes({ target, edit });
      const edits = target.edits.filter(takes);
      if (edits.length === 0 || this.#finding(target)) continue;
      if (target.stop && takes(target.stop)) edits.unshift(target.stop);
      mutants.push(...edits.map((edit) => ({ target, edit })));
      if (mutants.length >= BATCH_SIZE) break;
    }
    const placeOf = ({ target, edit }: Mutant) => target.edits.indexOf(edit);
    return mutants.sort((a, b) => placeOf(a) - placeOf(b));
  }

  async #tryBatches(): Promise<void> {
    const { batch, runner, say } = this.#tools;
    for (let mutants; (mutants = this.#nextBatch()).length > 0;) {
      const lines = new Set(mutants.map(({ target }) => target));
      say(`breaking ${counted(lines.size, "line")} in one run`);
      for (const [mutant, reaction] of await batch.try(runner, mutants)) {
        await this.#screened(mutant, reaction);
      }
      if (this.#nextBatch().length > 0) await this.#confirm(this.#waiting());
    }
  }

  /** A mutant that passes is followed by its line's stop, to learn whether the line runs at all. */
  async #tryAlone({ target, edit }: Mutant): Promise<void> {
    const { runner, say } = this.#tools;
    const isCovered = this.#waiting().some((other) =>
      other.edit === other.target.stop && runsOnlyAfter(other.target, target)
    );
    if (isCovered) return;
    say(`breaking ${target.file.path}:${target.line}`);
    const hasNear = await runner.start();
    for (const each of [edit, target.stop]) {
      if (!each || !this.#isNew(each)) return;
      const mutant = { target, edit: each };
      const reaction = await (hasNear ? runner.near(mutant) : runner.whole([mutant]));
      await (hasNear ? this.#screened(mutant, reaction) : this.#settle(mutant, reaction));
      if (reaction.outcome !== "survived") return;
    }
  }

  /** Runs the whole command on all the suspects at once, and on each half if it fails. */
  async #confirm(all: readonly Mutant[]): Promise<void> {
    const { batch, runner, say } = this.#tools;
    const open = all.filter(({ target, edit }) =>
      this.#suspects.has(edit) && !this.#finding(target)
    );
    const clash = (a: Mutant, b: Mutant) =>
      a.target.file === b.target.file && overlap(a.edit, b.edit);
    const group = open.filter((one, at) => !open.slice(0, at).some((other) => clash(one, other)));
    if (group.length === 0) return;

    say(`running all the tests with ${counted(group.length, "line")} broken`);
    const reaction = await runner.whole(group);
    if (reaction.outcome === "survived" || group.length === 1) {
      for (const mutant of group) await this.#settle(mutant, reaction);
    }
    if (reaction.by && batch.add(reaction.by) && open.every((mutant) => batch.takes(mutant))) {
      // The file that noticed one suspect may notice many.
      for (const { target } of open) {
        for (const edit of [target.stop!, ...target.edits]) this.#suspects.delete(edit);
      }
      await this.#tryBatches();
      return this.#confirm(this.#waiting());
    }
    const half = reaction.outcome === "survived" ? 0 : Math.ceil(group.length / 2);
    await this.#confirm(open.slice(0, half));
    await this.#confirm(open.slice(half));
  }
}
