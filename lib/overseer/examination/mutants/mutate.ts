// Breaks a change's own lines one at a time, and notes those that no test would miss.
import { isUtf8 } from "node:buffer";
import { messageOf } from "../../../base/errors.ts";
import { counted } from "../../../base/text/counted.ts";
import { patchLines } from "../../git/diff_parser.ts";
import { git } from "../../git/git.ts";
import { CannotExamine, type Examination, type ExaminationRequest } from "../examination.ts";
import type { NotExamined } from "../examination.ts";
import type { Run } from "../runs.ts";
import type { Suite } from "../scope.ts";
import type { SortedChange } from "../sort.ts";
import { TreeRunner } from "../tree_runner.ts";
import { KeptResults, type Result } from "./kept.ts";
import { MutantRunner, OutOfTime } from "./mutant_runner.ts";
import { countsOf, notesOf, runsOnlyAfter, sentenceOf, type Tried } from "./notes.ts";
import type { Edit } from "./operator.ts";
import { applied, type ChangedLines, type Target, targetsIn } from "./targets.ts";

/** An examined change. */
interface Context {
  request: ExaminationRequest;
  change: SortedChange;
  suite: Suite;
  verify: Run;
}

/** Lines that were only indented anew do not count. */
async function changedLines(
  { request, change }: Context,
  path: string,
  oldPath: string,
): Promise<ChangedLines> {
  const [before, after] = [change.old.files.get(oldPath), change.now.files.get(path)!];
  if (!before) {
    const lines = change.now.facts(path)!.text.split("\n");
    return { added: new Set(lines.map((_, at) => at + 1)), removed: "" };
  }
  const flags = ["-U0", "-w", "--text", "--no-color", "--no-ext-diff", "--no-textconv"];
  const patch = await git(
    ["diff", ...flags, before.id, after.id],
    request.workspace.privateGit.own,
  );
  const lines = patchLines(patch);
  return {
    added: new Set(lines.flatMap(({ type, newLine }) => type === "added" ? newLine! : [])),
    removed: lines.filter(({ type }) => type === "removed").map(({ text }) => text).join("\n"),
  };
}

/** The likeliest survivors come first. */
async function targetsOf(context: Context): Promise<Target[]> {
  const { request, change } = context;
  const targets = [];
  const changes = await request.workspace.changes(request.baseTree, request.tree);
  for (const { path, oldPath = path, secret } of changes) {
    if (secret || !change.code.includes(path) || !request.mutation!.covers(path)) continue;
    const file = change.now.facts(path);
    // Text in another encoding could not be written back as it was.
    if (!file?.isProduct || !isUtf8(change.now.bytes(path)!)) continue;
    targets.push(targetsIn(file, await changedLines(context, path, oldPath)));
  }
  return targets.flat().sort((a, b) => a.rank - b.rank);
}

/** A few tests are enough to notice a mutant. Only the whole command shows that none does. */
async function tryEdit(runner: MutantRunner, target: Target, edit: Edit): Promise<Result> {
  const { file: { path, text }, stop } = target;
  const mutant = applied(text, edit);
  const isUnrun = async (tests: "near" | "whole") =>
    stop !== undefined && (await runner[tests](path, applied(text, stop))).outcome === "survived";

  if (!runner.hasNear) {
    const reaction = await runner.whole(path, mutant);
    const isNotRun = reaction.outcome === "survived" && await isUnrun("whole");
    return isNotRun ? { outcome: "not_run" } : reaction;
  }
  const reaction = await runner.near(path, mutant);
  if (reaction.outcome !== "survived") return reaction;
  if (await isUnrun("near") && await isUnrun("whole")) return { outcome: "not_run" };
  return runner.whole(path, mutant);
}

/** One round of mutants, within the time that is left. */
class Round {
  readonly tried: Tried[] = [];
  readonly #context: Context;
  readonly #deadline: number;
  #trees: TreeRunner | undefined;
  #runner: MutantRunner | undefined;

  constructor(context: Context, deadline: number) {
    this.#context = context;
    this.#deadline = deadline;
  }

  get runs(): number {
    return this.#trees?.count ?? 0;
  }

  async tryAll(targets: readonly Target[]): Promise<void> {
    const { request: { mutation, verify, onProgress }, change } = this.#context;
    const kept = await KeptResults.open(mutation!.folder, change, verify.command);
    const open = [];
    for (const target of targets) {
      const known = target.edits.flatMap((edit) => {
        const result = kept.find(target, edit);
        return result ? { ...result, target, edit } : [];
      });
      const final = known.find(({ outcome }) => outcome !== "no_result");
      if (final || known.length === target.edits.length) this.tried.push(final ?? known[0]!);
      else open.push(target);
    }

    for (const [at, target] of open.entries()) {
      const isUnrun = this.tried.some((other) =>
        other.outcome === "not_run" && runsOnlyAfter(other.target, target)
      );
      let last: Tried = { target, edit: target.edits[0]!, outcome: "not_run" };
      for (const edit of isUnrun ? [] : target.edits) {
        const text = `breaking ${target.file.path}:${target.line} (${at + 1} of ${open.length})`;
        onProgress?.({ step: "mutant", text });
        last = { ...await tryEdit(await this.#started(open), target, edit), target, edit };
        await kept.keep(target, edit, last);
        if (last.outcome !== "no_result") break;
      }
      this.tried.push(last);
    }
  }

  async close(): Promise<void> {
    await this.#trees?.close();
  }

  async #started(targets: readonly Target[]): Promise<MutantRunner> {
    if (this.#runner) return this.#runner;
    const { request, change, suite, verify } = this.#context;
    const touched = new Map(targets.map(({ file }) => [file.path, `${file.text}\n`]));
    this.#trees = await TreeRunner.open(request);
    this.#runner = new MutantRunner(this.#trees, { verify, deadline: this.#deadline, touched });
    const changed = change.tests.filter((path) => suite.holdsTests(change.now, path));
    const near = verify.hasResults ? new Set([...changed, ...suite.nearest()]) : [];
    await this.#runner.start([...near]);
    return this.#runner;
  }
}

function gapOf(error: unknown, untried: number, seconds: number): NotExamined {
  const lines = `${counted(untried, "changed line")} got no mutant`;
  if (error instanceof OutOfTime) {
    return {
      cause: `${lines} within ${counted(seconds, "second")}`,
      mend: "raise mutation_seconds",
    };
  }
  const mend = error instanceof CannotExamine ? error.gap.mend : "run the review again";
  return { cause: `${lines}: ${messageOf(error)}`, mend };
}

/** Adds what mutants show to an examination. It throws only if it is cancelled, or git fails. */
export async function addMutants(found: Examination, context: Context): Promise<void> {
  const { mutation, signal } = context.request;
  const { budget } = mutation!;
  const began = performance.now();
  const targets = await targetsOf(context);
  const round = new Round(context, began + budget.seconds * 1000 - budget.spentMs);
  try {
    await round.tryAll(targets);
  } catch (error) {
    signal?.throwIfAborted();
    found.status = "partial";
    found.not_examined.push(gapOf(error, targets.length - round.tried.length, budget.seconds));
  } finally {
    await round.close();
    budget.spentMs += performance.now() - began;
  }
  found.mutants = countsOf(round.tried, targets.length);
  found.signals = found.signals.concat(notesOf(round.tried));
  found.proved = `${found.proved} ${sentenceOf(found.mutants)}`.trim();
  found.runs += round.runs;
}
