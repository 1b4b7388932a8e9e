// Breaks a change's own lines, and notes those that no test would miss.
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
import { Batch } from "./batch/batch.ts";
import { KeptResults } from "./kept.ts";
import { MutantRunner, OutOfTime } from "./mutant_runner.ts";
import { countsOf, notesOf, sentenceOf } from "./notes.ts";
import { Round } from "./round.ts";
import { type ChangedLines, type Target, targetsIn } from "./targets.ts";

/** A name that more test files hold is a common word. */
const MOST_NAMING = 3;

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

/** The changed test files, the nearest, and the few that name a changed function. */
function nearTests({ change, suite, verify }: Context, targets: readonly Target[]): string[] {
  if (!verify.hasResults) return [];
  const holdsTests = (path: string) => suite.holdsTests(change.now, path);
  const naming = [...new Set(targets.flatMap(({ names }) => names))]
    .map((name) => suite.mentioning([name]).filter(holdsTests))
    .filter((files) => files.length <= MOST_NAMING);
  return [...new Set([...change.tests.filter(holdsTests), ...suite.nearest(), ...naming.flat()])];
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
  const { request, change, verify } = context;
  const { budget, folder } = request.mutation!;
  const say = (text: string) => request.onProgress?.({ step: "mutant", text });
  const began = performance.now();
  say("choosing lines to break");
  const targets = await targetsOf(context);
  const near = nearTests(context, targets);
  const runner = new MutantRunner(request, {
    verify,
    near,
    deadline: began + budget.seconds * 1000 - budget.spentMs,
    touched: new Map(targets.map(({ file }) => [file.path, `${file.text}\n`])),
  });
  const batch = new Batch(change.now, verify.record.tests?.runners ?? [], near);
  const kept = await KeptResults.open(folder, change, request.verify.command);
  const round = new Round(targets, { runner, batch, kept, say });
  try {
    await round.tryAll();
  } catch (error) {
    request.signal?.throwIfAborted();
    const untried = targets.length - round.tried.length;
    // Further mutants of a line that has had one are only tried while time lasts.
    if (untried > 0 || !(error instanceof OutOfTime)) {
      found.status = "partial";
      found.not_examined.push(gapOf(error, untried, budget.seconds));
    }
  } finally {
    await runner.close();
    budget.spentMs += performance.now() - began;
  }
  const { tried } = round;
  found.mutants = countsOf(tried, targets.length);
  found.signals = found.signals.concat(notesOf(tried));
  found.proved = `${found.proved} ${sentenceOf(found.mutants)}`.trim();
  found.runs += runner.count;
}
