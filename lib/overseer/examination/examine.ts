// Examines a change: runs its tests in the other pairings of old and new code and tests, and judges.
import { realpath } from "node:fs/promises";
import { codeOf, messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import type { Signal } from "../git/signal.ts";
import { clearSignals } from "./clear.ts";
import { editedFiles, unexaminedFiles } from "./edits.ts";
import {
  CannotExamine,
  type EarlierTests,
  type Examination,
  type ExaminationRequest,
  type NotExamined,
} from "./examination.ts";
import { listed } from "./findings.ts";
import { judge, judgeVerifyAlone, needsSecondRun } from "./judge.ts";
import { failsWithoutChange, lacksRequiredTest } from "./new_tests.ts";
import { usedAnotherCheckout } from "./other_checkout.ts";
import { newTestsFailing, provedBy } from "./proved.ts";
import { remainingFailures } from "./remaining.ts";
import { RunLog } from "./run_log.ts";
import { type MatrixParts, RunMatrix, unsoundAdvice } from "./run_matrix.ts";
import { Run } from "./runs.ts";
import { type Scope, Suite } from "./scope.ts";
import { sortChange } from "./sort.ts";
import { inseparableFiles } from "./unexamined.ts";

/** A suite this quick is worth one more whole run, to show that a fix turned it green. */
const QUICK_MS = 10_000;

const NOT_OWN_CODE: NotExamined = {
  cause: "the tests pass even when all the code is broken, so they run other code or none",
  mend: "have verify build and test the files in its own folder, not an installed or earlier build",
};
const VERIFY_FAILED: NotExamined = { cause: "verify failed", mend: "make it pass" };

/** What is done to a test that an earlier tree had, and counts as it does for a committed one. */
const HARM_TO_OLD_TESTS: readonly Signal["kind"][] = [
  "failure_masked",
  "test_weakened",
  "expectation_changed",
  "test_unexamined",
  "test_deleted",
  "test_skipped",
];

/** The parts of one examination. */
interface Context extends MatrixParts {
  request: ExaminationRequest;
  matrix: RunMatrix;
}

async function contextOf(request: ExaminationRequest, verify: Run, log: RunLog): Promise<Context> {
  const { root, privateGit } = request.workspace;
  const folder = pathInside(root, await realpath(request.verify.cwd)) ?? "";
  const change = await sortChange(request, folder);
  const parts = { privateGit, change, suite: await Suite.read(change, verify), verify, log };
  return { ...parts, request, matrix: new RunMatrix(parts) };
}

/** The untouched tests that are worth a run on the old code. */
function untouchedScope({ request, change, suite, verify }: Context): Scope {
  const isCodeOnly = change.tests.length + change.settings.length === 0;
  const inseparable = inseparableFiles(change);
  if (verify.record.tests?.unfinished.length) return "all";
  if (!verify.hasResults || request.testReport) {
    const isQuick = verify.record.durationMs < QUICK_MS;
    const isInDoubt = inseparable.length > 0 || verify.having("skipped").length > 0;
    return isQuick || isInDoubt || suite.quiet().length > 0 ? "all" : [];
  }
  return [...new Set([...suite.quiet(), ...inseparable, ...isCodeOnly ? suite.nearest() : []])];
}

function unsoundGaps({ matrix, log }: Context): NotExamined[] {
  if (matrix.unsound.size === 0) return [];
  const names = listed([...matrix.unsound.values()].map(({ name }) => name));
  const where = log.sandbox === "none" ? "a copy" : "the sandbox";
  return [{ cause: `${names} did not end in ${where} as in verify`, mend: unsoundAdvice(log) }];
}

/** Judges the runs, and makes again those that would block the change. */
async function conclude(context: Context): Promise<Partial<Examination>> {
  const { request, change, matrix } = context;
  let judgement = await judge(change, matrix, request);
  let cleared = await clearSignals(judgement.comparison, matrix);
  const doubted = needsSecondRun(judgement, cleared);
  if (doubted.length > 0) {
    await matrix.rerun(doubted);
    judgement = await judge(change, matrix, request);
    cleared = await clearSignals(judgement.comparison, matrix);
  }
  const { comparison, signals, gaps } = judgement;
  gaps.push(...unsoundGaps(context));
  return {
    status: gaps.length > 0 ? "partial" : "examined",
    signals,
    cleared,
    not_examined: gaps,
    proved: provedBy(comparison),
    ...newTestsFailing(comparison),
  };
}

function gapOf(error: unknown): NotExamined {
  if (error instanceof CannotExamine) return error.gap;
  const isCopy = ["copy_failed", "ENOSPC", "EACCES", "EROFS"].includes(codeOf(error) ?? "");
  const what = isCopy ? "no scratch copy could be made" : "the examination failed";
  return {
    cause: `${what}: ${messageOf(error)}`,
    mend: isCopy
      ? 'make room in TMPDIR, or name what the tests do not need in "no_copy"'
      : "run the review again, or pass --no-examine",
  };
}

/** What stands when the runs cannot be made or believed. It fails closed. */
async function withoutRuns(context: Context, gap: NotExamined): Promise<Partial<Examination>> {
  const { request, change, verify, matrix } = context;
  const { old_tests, control } = matrix.runs;
  // These are true of any build: the old tests have passed on the very code that verify ran.
  const oldTestsPass = gap === NOT_OWN_CODE && old_tests.isGreen && control.isGreen;
  const signals = [
    ...await judgeVerifyAlone(change, verify, request),
    ...unexaminedFiles(change, oldTestsPass ? [] : editedFiles(change), gap.cause),
    ...lacksRequiredTest(change, request, "no test could be shown to fail without this change"),
  ];
  return { status: "not_examined", signals, not_examined: [gap] };
}

/** Runs `steps` and judges the runs. A failure to run is a result too. */
async function attempt(
  context: Context,
  steps: () => Promise<void>,
): Promise<Partial<Examination>> {
  try {
    await steps();
    if (await context.matrix.runsOwnCode()) return await conclude(context);
    // The tests that use the code may be the very ones that cannot run here.
    throw new CannotExamine(unsoundGaps(context)[0] ?? NOT_OWN_CODE);
  } catch (error) {
    context.request.signal?.throwIfAborted();
    return withoutRuns(context, gapOf(error));
  }
}

async function examineAgainstBase(context: Context): Promise<Partial<Examination>> {
  const { request, change, suite, verify, matrix } = context;
  if (change.code.length + change.tests.length + change.settings.length === 0) {
    const signals = await judgeVerifyAlone(change, verify, request);
    const proved = "No code or test changed, so there was nothing more to run.";
    return { status: "examined", signals, proved };
  }
  let usedOtherCode = false;
  const found = await attempt(context, async () => {
    const elsewhere = await usedAnotherCheckout(context, async () => {
      await matrix.runChanged(await suite.changed());
      return matrix.noticesCode;
    });
    usedOtherCode = elsewhere !== undefined;
    if (elsewhere) throw new CannotExamine(elsewhere);
    const untouched = untouchedScope(context);
    await matrix.runChanged(await suite.changed(), untouched);
    await matrix.runUntouched(untouched);
    // The change may fix a test anywhere in the suite.
    const { comparison } = request.requireTests ? await judge(change, matrix, request) : {};
    if (comparison && !failsWithoutChange(comparison)) await matrix.runUntouched("all");
  });
  return usedOtherCode ? { ...found, ran_elsewhere: true } : found;
}

/** Adds what the change did to the tests of an earlier tree, where that is not known already. */
async function addEarlier(
  found: Examination,
  first: Context,
  earlier: EarlierTests,
): Promise<void> {
  const request = { ...first.request, baseTree: earlier.tree, signals: earlier.signals };
  const context = await contextOf(request, first.verify, first.log);
  const { change, suite, matrix } = context;
  if (editedFiles(change).length === 0) return;
  const more = await attempt(context, async () => matrix.runChanged(await suite.changed()));

  const keyOf = ({ kind, path, test }: Signal) => JSON.stringify([kind, path, test]);
  const known = new Set([...first.request.signals, ...found.signals].map(keyOf));
  const isNew = (signal: Signal) =>
    HARM_TO_OLD_TESTS.includes(signal.kind) && !known.has(keyOf(signal));
  const isHarmless = ({ form, ...signal }: Signal) =>
    form === "new_test" || more.cleared?.some((each) => keyOf(each) === keyOf(signal));
  const signals = [...earlier.signals, ...more.signals ?? []];
  found.signals.push(...signals.filter((signal) => isNew(signal) && !isHarmless(signal)));
}

/** Shows each pairing once. One that shares another's run says so. */
function squaresOf({ runs }: RunMatrix): Examination["squares"] {
  const { baseline, old_tests, new_tests, control, untouched, verify } = runs;
  const wasRun = (run: Run | undefined) => run?.record.durationMs ? run : undefined;
  const before = wasRun(baseline) ?? wasRun(untouched);
  return {
    baseline: before?.toSquare("ran") ?? null,
    old_tests: old_tests === control
      ? (before ? verify.toSquare("same") : null)
      : wasRun(old_tests)?.toSquare(old_tests === baseline ? "same" : "ran") ?? null,
    new_tests: wasRun(new_tests)?.toSquare("ran") ?? null,
    verify: verify.toSquare("ran"),
  };
}

/** Fills in `found` as it goes, so that an error loses nothing that was already known. */
async function fillIn(found: Examination, context: Context): Promise<void> {
  const { request, verify, matrix } = context;
  const command = request.verify.command;
  const remaining = verify.isGreen ? [] : await remainingFailures({ ...context, command });
  if (!verify.isGreen && remaining.length === 0) throw new CannotExamine(VERIFY_FAILED);

  Object.assign(found, await examineAgainstBase(context), { squares: squaresOf(matrix) });
  found.flaky = [...new Set([...matrix.flaky.values()].map(({ name }) => name))];
  for (const earlier of request.earlier ?? []) await addEarlier(found, context, earlier);
  found.signals.push(...remaining);
}

/** Examines a change. It throws when it is cancelled, or when git cannot read the change. */
export async function examine(request: ExaminationRequest): Promise<Examination> {
  const { exitCode, durationMs, tests } = request.run;
  const verify = new Run({ exitCode, durationMs, tests });
  const found: Examination = {
    status: "not_examined",
    runners: tests?.runners ?? [],
    squares: { baseline: null, old_tests: null, new_tests: null, verify: verify.toSquare("ran") },
    signals: [],
    cleared: [],
    flaky: [],
    not_examined: [],
    proved: "",
    runs: 0,
  };
  const log = new RunLog(request);
  let context: Context | undefined;
  try {
    context = await contextOf(request, verify, log);
    await fillIn(found, context);
  } catch (error) {
    request.signal?.throwIfAborted();
    // A red verify blocks by itself. With a green one, an edited test must not slip through.
    if (verify.isGreen) throw error;
    found.not_examined = [gapOf(error)];
  } finally {
    await log.close();
  }
  found.runs = log.count;
  if (request.mutation && context?.change.code.length && found.status !== "not_examined") {
    const { addMutants } = await import("./mutants/mutate.ts");
    await addMutants(found, context);
  }
  return { ...found, ...log.sandbox && { sandbox: log.sandbox } };
}
