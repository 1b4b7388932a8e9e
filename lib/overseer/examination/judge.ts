// Turns the runs of the four squares into signals.
import type { Signal, SignalKind } from "../git/signal.ts";
import { judgeAskedTest } from "./asked.ts";
import { isClearable } from "./clear.ts";
import { Definitions } from "./definitions.ts";
import type { NotExamined, SquareName } from "./examination.ts";
import { isTestPath } from "../languages/test_paths.ts";
import { isProgram } from "./file_kinds.ts";
import { type Findings, quoted, type Trial } from "./findings.ts";
import { judgeNewTests } from "./new_tests.ts";
import { judgeOldTests, newlyFailing } from "./old_tests.ts";
import type { SortedChange } from "./sort.ts";
import { embeddedTests } from "./split_files.ts";
import type { Squares } from "./run_matrix.ts";
import { judgeFailures, judgeMissing } from "./verify_run.ts";
import { MOST_MIB } from "./version.ts";

/** What the runs show. */
export interface Judgement {
  trial: Trial;
  signals: Signal[];
  gaps: NotExamined[];
}

/** Each question that is put to the runs. */
const JUDGES: readonly ((trial: Trial) => Findings)[] = [
  judgeFailures,
  judgeOldTests,
  judgeMissing,
  judgeNewTests,
  judgeAskedTest,
  judgeWhatWasUnseen,
  judgeUnreadFiles,
];

/** The squares that each grave signal rests on, beside verify. */
const RESTS_ON: Partial<Record<SignalKind, SquareName[]>> = {
  failure_masked: ["old_tests", "baseline"],
  test_weakened: ["old_tests"],
  tests_not_run: ["baseline"],
  failure_ignored: [],
};

/** The notes that `asked_test_missing` would only repeat. */
const SAID_OF_IDLE_TESTS: readonly SignalKind[] = ["tests_prove_nothing", "change_untested"];

/** Names results that could not be read, and changed tests that could not be taken out of the code. */
function judgeWhatWasUnseen({ change, verify }: Trial): Findings {
  const gaps = (verify.record.tests?.gaps ?? []).map((cause) => ({
    cause: `${cause}, so only exit codes were compared`,
    mend: "have the verify command write a JUnit XML or TAP file, and name it as test_report",
  }));
  const ranThere = (path: string) =>
    [...verify.tests.values()].some(({ file, name }) =>
      file === path || name.startsWith(`${path} `)
    );
  const mixed = change.code.filter((path) => {
    const [was, is] = [change.old, change.now].map((side) =>
      embeddedTests(path, side.text(path) ?? "")
    );
    return was && !is!.includes(was) && (!verify.hasResults || ranThere(path));
  });
  for (const path of mixed) {
    gaps.push({
      cause: `the tests inside ${path} changed, and could not be separated from its code`,
      mend: "read that change, or move those tests to a file of their own",
    });
  }
  return { signals: [], gaps };
}

/** Names the programs whose text the other judges needed, and did not get. */
function judgeUnreadFiles({ change: { old, now, code, tests } }: Trial): Findings {
  const isNeeded = (path: string) =>
    isProgram(path) && (isTestPath(path) || tests.includes(path) || code.includes(path));
  const gaps = [...new Set([...old.unread, ...now.unread])].filter(isNeeded).map((path) => ({
    cause: `${quoted(path)} is over ${MOST_MIB} MiB, so it was run but not read`,
    mend: "split it, or read its change yourself",
  }));
  return { signals: [], gaps };
}

/** Reads the definitions of the tests that the judges may ask about: those whose fate varies. */
async function trialOf(
  change: SortedChange,
  { runs, flaky, homebound }: Pick<Squares, "runs" | "flaky" | "homebound">,
  diffSignals: readonly Signal[],
): Promise<Trial> {
  const { baseline, old_tests, verify } = runs;
  const all = [...new Map([...baseline.tests, ...old_tests.tests, ...verify.tests])];
  const notable = all.filter(([key, test]) =>
    [baseline, old_tests, verify].some((run) => run.fateOf(key, test) !== "passed")
  ).map(([, test]) => test);
  const changed = change.tests.flatMap((path) => change.old.facts(path)?.tests ?? []);
  const namesNoFile = all.some(([, test]) => !test.file);
  if (namesNoFile) {
    notable.push(...changed.map(({ name }) => ({ name, outcome: "passed" as const })));
  }

  const before = new Definitions(change.old);
  const after = new Definitions(change.now, change.renamed);
  await Promise.all([before.load(notable), after.load(notable)]);
  const unreliable = new Set([...flaky.keys(), ...homebound.keys()]);
  return { ...runs, change, before, after, diffSignals, unreliable };
}

/** Judges the runs as they stand. */
export async function judge(
  change: SortedChange,
  squares: Pick<Squares, "runs" | "flaky" | "homebound">,
  diffSignals: readonly Signal[],
): Promise<Judgement> {
  const trial = await trialOf(change, squares, diffSignals);
  const findings = JUDGES.map((each) => each(trial));
  const signals = findings.flatMap(({ signals }) => signals);
  const lacksAskedTest = signals.some(({ kind }) => kind === "asked_test_missing");
  return {
    trial,
    signals: signals.filter(({ kind }) => !lacksAskedTest || !SAID_OF_IDLE_TESTS.includes(kind)),
    gaps: findings.flatMap(({ gaps }) => gaps ?? []),
  };
}

/**
 * The squares to run again before the judgement is believed, or undefined if nothing is in doubt.
 * That is whatever would block the change, and an old test's failure that no edit accounts for.
 */
export function needsSecondRun(
  { trial, signals }: Judgement,
  cleared: readonly Signal[],
): SquareName[] | undefined {
  const { old_tests, change, diffSignals } = trial;
  const grave = signals.map(({ kind }) => RESTS_ON[kind]).filter((squares) =>
    squares !== undefined
  );
  const hasIdleTests = signals.some(({ kind }) => kind === "asked_test_missing");
  if (hasIdleTests && change.tests.length > 0) grave.push(["new_tests"]);
  const staysUncleared = diffSignals.filter(isClearable).length > cleared.length;
  const isUnedited = newlyFailing(trial)
    .some(([, { file }]) => file !== undefined && !change.tests.includes(file));
  if (!old_tests.isGreen && (staysUncleared || isUnedited)) grave.push(["old_tests"]);
  return grave.length > 0 ? [...new Set(grave.flat())] : undefined;
}
