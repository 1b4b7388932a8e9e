// Turns the runs into signals.
import type { Signal, SignalKind } from "../git/signal.ts";
import { isClearable } from "./clear.ts";
import { Definitions } from "./definitions.ts";
import type { ExaminationRequest, NotExamined } from "./examination.ts";
import { isProgram } from "./file_kinds.ts";
import { type Comparison, type Findings, quoted } from "./findings.ts";
import { judgeNewTests } from "./new_tests.ts";
import { judgeOldTests, newlyFailing } from "./old_tests.ts";
import type { SortedChange } from "./sort.ts";
import { type RunMatrix, type RunName, verifyAlone } from "./run_matrix.ts";
import type { Run } from "./runs.ts";
import { judgeUnexamined } from "./unexamined.ts";
import { judgeFailures, judgeMissing } from "./verify_run.ts";
import { MOST_MIB } from "./version.ts";

/** What the runs show. */
export interface Judgement {
  comparison: Comparison;
  signals: Signal[];
  gaps: NotExamined[];
}

/** Each question that is put to the runs. */
const JUDGES: readonly ((comparison: Comparison) => Findings)[] = [
  judgeFailures,
  judgeOldTests,
  judgeMissing,
  judgeNewTests,
  judgeUnexamined,
  judgeUnreadResults,
  judgeUnreadFiles,
];

/** The runs that each signal that blocks rests on, beside verify. */
const RESTS_ON: Partial<Record<SignalKind, RunName[]>> = {
  failure_masked: ["old_tests", "baseline"],
  test_weakened: ["old_tests"],
  tests_not_run: ["baseline", "untouched"],
};

type Made = Pick<RunMatrix, "runs" | "flaky" | "unsound">;
type Asked = Pick<ExaminationRequest, "signals" | "requireTests">;

/** Names results that could not be read. */
function judgeUnreadResults({ verify }: Comparison): Findings {
  const gaps = (verify.record.tests?.gaps ?? []).map((cause) => ({
    cause: `${cause}, so only exit codes were compared`,
    mend: "have the verify command write a JUnit XML or TAP file, and name it as test_report",
  }));
  return { signals: [], gaps };
}

/** Names the programs whose text the other judges needed, and did not get. */
function judgeUnreadFiles({ change: { old, now, code, tests } }: Comparison): Findings {
  const isNeeded = (path: string) =>
    isProgram(path) && (tests.includes(path) || code.includes(path));
  const gaps = [...new Set([...old.unread, ...now.unread])].filter(isNeeded).map((path) => ({
    cause: `${quoted(path)} is over ${MOST_MIB} MiB, so it was run but not read`,
    mend: "split it, or read its change yourself",
  }));
  return { signals: [], gaps };
}

/** Reads the definitions of the tests that the judges may ask about: those whose outcome varies. */
async function comparisonOf(change: SortedChange, made: Made, asked: Asked): Promise<Comparison> {
  const { runs, flaky, unsound } = made;
  const { baseline, old_tests, control, untouched, verify } = runs;
  const varying = (run: Run, others: Run[]) =>
    [...run.tests].filter(([key, test]) =>
      [run, verify, ...others].some((each) => each.outcomeOf(key, test) !== "passed")
    ).map(([, test]) => test);
  const notable = [
    ...[baseline, old_tests, control].flatMap((run) => varying(run, [baseline, old_tests])),
    ...varying(untouched, []),
    ...verify.failures,
  ];
  const namesNoFile = [...baseline.tests.values(), ...verify.tests.values()].some(({ file }) =>
    !file
  );
  const changed = change.tests.flatMap((path) => change.old.facts(path)?.tests ?? []);
  if (namesNoFile) {
    notable.push(...changed.map(({ name }) => ({ name, outcome: "passed" as const })));
  }

  const before = new Definitions(change.old);
  const after = new Definitions(change.now, change.renamed);
  await Promise.all([before.load(notable), after.load(notable)]);
  const unreliable = new Set([...flaky.keys(), ...unsound.keys()]);
  const { signals: diffSignals, requireTests } = asked;
  return { ...runs, change, before, after, diffSignals, unreliable, unsound, requireTests };
}

/** Judges the runs as they stand. */
export async function judge(change: SortedChange, made: Made, asked: Asked): Promise<Judgement> {
  const comparison = await comparisonOf(change, made, asked);
  const findings = JUDGES.map((each) => each(comparison));
  return {
    comparison,
    signals: findings.flatMap(({ signals }) => signals),
    gaps: findings.flatMap(({ gaps }) => gaps ?? []),
  };
}

/** What verify's own run shows, which stands when nothing else can be run. */
export async function judgeVerifyAlone(
  change: SortedChange,
  verify: Run,
  asked: Asked,
): Promise<Signal[]> {
  const made = { runs: verifyAlone(verify), flaky: new Map(), unsound: new Map() };
  return judgeFailures(await comparisonOf(change, made, asked)).signals;
}

/**
 * The runs to make again before the judgement is believed: those behind whatever would block the
 * change, and behind an old test's failure that no edit accounts for.
 */
export function needsSecondRun(
  { comparison, signals }: Judgement,
  cleared: readonly Signal[],
): RunName[] {
  const { old_tests, new_tests, change, diffSignals } = comparison;
  const doubted = signals.flatMap(({ kind }) => RESTS_ON[kind] ?? []);
  const staysUncleared = diffSignals.filter(isClearable).length > cleared.length;
  // An edit of its snapshot or helper accounts for it, if with that edit it fails on the old code.
  const isUnedited = newlyFailing(comparison).some(([key, test]) =>
    test.file !== undefined && !change.tests.includes(test.file) &&
    new_tests?.outcomeOf(key, test) !== "failed"
  );
  if (!old_tests.isGreen && (staysUncleared || isUnedited)) doubted.push("old_tests");
  return [...new Set(doubted)];
}
