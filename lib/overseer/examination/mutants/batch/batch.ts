// Tries many mutants in one run, under runners whose start-up costs more than most of their tests.
import { posix } from "node:path";
import { languageOf } from "../../../languages/list.ts";
import { RUNNERS } from "../../../runners/list.ts";
import { GROUP_SEPARATOR, type TestResult } from "../../../runners/results.ts";
import type { Runner } from "../../../runners/runner.ts";
import type { Version } from "../../version.ts";
import type { MutantRunner, Reaction } from "../mutant_runner.ts";
import type { Mutant } from "../targets.ts";
import repeat from "./repeat.cjs" with { type: "text" };
import { copiedFor, switched } from "./switched.ts";

/** Nothing is broken in these. The second shows that the tests which reach a mutant can be repeated. */
const CONTROLS = [-1, -2];
const END = /^mutant \S+ > ends$/;
const LATE = "no time is left for this mutant";
/** A batch that runs out of time with fewer results is no quicker than single runs. */
const FEWEST_RESULTS = 10;
/** A stored snapshot goes by its test's name, which a batch changes. */
const STORES_SNAPSHOT = /(?:toMatch|Matching)Snapshot\(/;

/** Keeps the type checks and the linter of the verify command away from written code. */
function unchecked(text: string): string {
  return text.replace(/^\uFEFF?(?:#!.*\n)?/, "$&// @ts-nocheck\n/* eslint-disable */\n");
}

function isScript(path: string): boolean {
  return languageOf(path)?.name === "JavaScript";
}

/** The tests of one mutant end with one that passes if all before it had their turn. */
function reactionOf(tests: readonly TestResult[], files: number): Reaction | undefined {
  const failed = tests.find(({ outcome, message }) =>
    outcome === "failed" && !message?.includes(LATE)
  );
  if (failed) return { outcome: "noticed", by: failed.file };
  const ends = tests.filter(({ name, outcome }) => END.test(name) && outcome === "passed");
  return ends.length >= files ? { outcome: "survived" } : undefined;
}

export class Batch {
  readonly #now: Version;
  readonly #files = new Set<string>();
  /** Undefined once batches have shown to be of no use here. */
  #loader: Runner["reloading"];

  constructor(now: Version, runners: readonly string[], files: readonly string[]) {
    this.#now = now;
    this.#loader = RUNNERS.find(({ name, reloading }) => reloading && runners.includes(name))
      ?.reloading;
    for (const file of files) this.add(file);
  }

  /** Adds a test file to later batches. False if it is there already, or cannot be repeated. */
  add(path: string): boolean {
    const text = this.#now.text(path);
    if (!this.#loader || !text || !isScript(path) || this.#files.has(path)) return false;
    if (STORES_SNAPSHOT.test(text) || this.#now.facts(path)?.isProduct) return false;
    this.#files.add(path);
    return true;
  }

  takes({ target: { file }, edit }: Mutant): boolean {
    return Boolean(
      this.#loader && this.#files.size > 0 && isScript(file.path) && copiedFor(file, edit),
    );
  }

  /** What the test files make of each mutant. It leaves out those of which it learned nothing. */
  async try(runner: MutantRunner, mutants: readonly Mutant[]): Promise<Map<Mutant, Reaction>> {
    const run = await runner.batch([...this.#files], (ms) => this.#filesFor(mutants, ms));
    const groups = new Map<string, TestResult[]>();
    for (const test of run.tests.values()) {
      const group = test.name.split(GROUP_SEPARATOR, 1)[0]!;
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)!.push(test);
    }
    const testsOf = (group: string) => groups.get(group) ?? [];
    const reactionTo = (id: number) => reactionOf(testsOf(`mutant ${id}`), this.#files.size);
    const isSound = CONTROLS.every((id) => reactionTo(id)?.outcome === "survived");
    const isReached = (id: number) =>
      testsOf(`probe ${id}`).some(({ outcome }) => outcome === "passed");

    const reactions = new Map<Mutant, Reaction>();
    for (const [id, mutant] of isSound ? mutants.entries() : []) {
      const reaction: Reaction | undefined = mutant.edit === mutant.target.stop
        ? { outcome: isReached(id) ? "noticed" : "survived" }
        : reactionTo(id);
      if (reaction) reactions.set(mutant, reaction);
    }
    const probes = mutants.filter(({ edit, target }) => edit === target.stop).length;
    if (reactions.size < Math.min(mutants.length, probes + FEWEST_RESULTS)) {
      this.#loader = undefined;
    }
    return reactions;
  }

  /** The switched code, each test file under a new name, and `repeat.cjs` in its place. */
  #filesFor(all: readonly Mutant[], ms: number): Map<string, string> {
    const numbered = all.map((mutant, id) => ({ ...mutant, id }));
    const probes = numbered.filter(({ edit, target }) => edit === target.stop);
    const mutants = numbered.filter(({ edit, target }) => edit !== target.stop);
    const files = new Map<string, string>();
    for (const file of new Set(all.map(({ target }) => target.file))) {
      const own = (some: typeof numbered) =>
        new Map(
          some.filter(({ target }) => target.file === file).map(({ id, edit }) => [id, edit]),
        );
      files.set(file.path, unchecked(switched(file, own(mutants), own(probes))));
    }

    const plan = JSON.stringify({
      controls: CONTROLS,
      mutants: mutants.map(({ id }) => id),
      probes: probes.map(({ id }) => id),
      ms,
      late: LATE,
    });
    for (const path of this.#files) {
      const text = this.#now.text(path)!;
      const moved = path.replace(/\.\w+$/, ".repeated$&");
      const { head, load } = this.#loader!(JSON.stringify(`./${posix.basename(moved)}`));
      const settings = text.match(/@(?:vitest|jest)-environment.*?(?=\*\/|$)/gm) ?? [];
      const call = `${repeat.trimEnd().slice(0, -1)}(runner, ${load}, ${plan});`;
      files.set(moved, text);
      files.set(path, `/**\n${settings.join("\n")}\n*/\n${unchecked(`${head}\n${call}\n`)}`);
    }
    return files;
  }
}
