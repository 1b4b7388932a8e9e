// Examines a change: runs verify on the other pairings of old and new code and tests, and judges.
import { realpath } from "node:fs/promises";
import { codeOf, messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { installedDigest, listIgnored } from "../git/dependencies.ts";
import type { Signal } from "../git/signal.ts";
import { clearSignals } from "./clear.ts";
import { CopyRunner } from "./copy_runner.ts";
import {
  CannotExamine,
  type Examination,
  type ExaminationRequest,
  type NotExamined,
  type SquareName,
} from "./examination.ts";
import { listed } from "./findings.ts";
import { ranElsewhere } from "./other_checkout.ts";
import { judge, type Judgement, needsSecondRun } from "./judge.ts";
import { KeptRuns } from "./kept.ts";
import { newTestsFailing, provedBy } from "./proved.ts";
import { Run } from "./runs.ts";
import { sortChange, type SortedChange } from "./sort.ts";
import { Squares } from "./run_matrix.ts";

const SQUARES: readonly SquareName[] = ["verify", "baseline", "old_tests", "new_tests"];
const NO_PROOF = { works: false, runsOwnCode: false };

/** Why nothing is examined when verify does not notice that every program is broken. */
const NOT_OWN_CODE: NotExamined = {
  cause:
    "verify passes in a copy even when the copy's code is broken, so it runs other code or none",
  mend: "have it build and test the files in its own folder, not an installed or earlier build",
};

/** The parts of one examination. */
interface Sitting {
  request: ExaminationRequest;
  change: SortedChange;
  squares: Squares;
  kept: KeptRuns;
}

type Outcome = Pick<Examination, "signals" | "cleared" | "not_examined" | "proved">;

/** Runs the squares, proves the copy, and runs again whatever would block the change. */
async function conduct({ request, change, squares, kept }: Sitting): Promise<Outcome> {
  const judgeNow = (): Promise<Judgement> => judge(change, squares, request.signals);
  let proof = await kept.proof();
  await squares.fill();
  await squares.proveItWorks(proof, false);

  let judgement = await judgeNow();
  const cleared = await clearSignals(judgement.trial, squares);
  const doubted = needsSecondRun(judgement, cleared);
  if (doubted) {
    proof = NO_PROOF;
    await squares.proveItWorks(proof, true);
    await squares.rerun(doubted);
    judgement = await judgeNow();
  }
  if (!await squares.runsOwnCode(proof)) throw new CannotExamine(NOT_OWN_CODE);

  const gaps = judgement.gaps;
  if (squares.homebound.size > 0) {
    const names = listed([...squares.homebound.values()].map(({ name }) => name));
    gaps.push({
      cause: `${names} did not end in a copy as in your folder`,
      mend: "have each test use only files inside the repository, by relative paths",
    });
  } else {
    const runsOwnCode = proof.runsOwnCode || (change.code.length > 0 && change.subjects.length > 0);
    if (squares.hasPassedInCopy) await kept.keepProof({ works: true, runsOwnCode });
    const { baseline } = squares.runs;
    const isNew = baseline.origin === "copy" && squares.flaky.size === 0;
    if (isNew) await kept.keepRun(change.trees.baseline, baseline.record);
  }
  return {
    signals: judgement.signals,
    cleared: doubted ? await clearSignals(judgement.trial, squares) : cleared,
    not_examined: gaps,
    proved: provedBy(judgement.trial),
    ...newTestsFailing(judgement.trial),
  };
}

/** What verify's own run shows needs no copy, and so stands when nothing else can be shown. */
async function signalsOfVerify({ request, change }: Sitting, verify: Run): Promise<Signal[]> {
  const runs = { baseline: verify, old_tests: verify, new_tests: undefined, verify };
  const alone = { runs, flaky: new Map(), homebound: new Map() };
  const { signals } = await judge(change, alone, request.signals);
  const isOnlyProse = change.code.length === 0;
  return signals.filter(({ kind }) =>
    kind === "failure_ignored" || (kind === "asked_test_missing" && isOnlyProse)
  );
}

function gapOf(error: unknown): NotExamined {
  if (error instanceof CannotExamine) return error.gap;
  const isCopy = ["copy_failed", "ENOSPC", "EACCES", "EROFS"].includes(codeOf(error) ?? "");
  return {
    cause: `${isCopy ? "no scratch copy could be made" : "the examination failed"}: ${
      messageOf(error)
    }`,
    mend: isCopy
      ? "make room in TMPDIR and let every ignored file be read, or pass --no-examine"
      : "run the review again, or pass --no-examine",
  };
}

/** Shows each square once. One that shares another's run says so. */
function showSquares(squares: Squares): Examination["squares"] {
  const seen = new Set<Run>();
  const [verify, baseline, old_tests, new_tests] = SQUARES.map((name) => {
    const run = squares.runOf(name);
    if (!run) return null;
    const source = seen.has(run) ? "same" : run.origin === "kept" ? "kept" : "ran";
    seen.add(run);
    return run.toSquare(source);
  });
  return { baseline: baseline!, old_tests: old_tests!, new_tests: new_tests!, verify: verify! };
}

/** Fills in `found` as it goes, so that an error loses nothing that was already known. */
async function fillIn(found: Examination, request: ExaminationRequest, verify: Run): Promise<void> {
  const { workspace: { root, shadow }, env, testReport } = request;
  const folder = pathInside(root, await realpath(request.verify.cwd)) ?? "";
  const [change, ignored] = await Promise.all([sortChange(request, folder), listIgnored(shadow)]);
  const installed = await installedDigest(root, ignored, env);
  const kept = new KeptRuns(env, [
    root,
    folder,
    request.verify.command,
    testReport ?? "",
    installed,
  ]);
  const runner = new CopyRunner(request, folder, ignored);
  const squares = new Squares({ shadow, change, verify, runner, kept });
  const sitting = { request, change, squares, kept };

  found.signals = await signalsOfVerify(sitting, verify);
  if (change.code.length + change.tests.length + change.settings.length === 0) {
    found.proved = "No code or test changed, so there was nothing more to run.";
    return;
  }
  try {
    const passesWhenBroken = async () => {
      await squares.fill();
      return !await squares.runsOwnCode(await kept.proof());
    };
    const elsewhere = await ranElsewhere({ request, change, ignored, passesWhenBroken });
    if (elsewhere) {
      found.ran_elsewhere = true;
      throw new CannotExamine(elsewhere);
    }
    Object.assign(found, await conduct(sitting));
    // Once this change is committed, its tree is the base of the next.
    await kept.keepRun(change.trees.verify, verify.record);
  } finally {
    found.squares = showSquares(squares);
    found.flaky = [...squares.flaky.values()].map(({ name }) => name);
    found.runs = runner.count;
    await runner.close();
  }
}

/** Examines a change. It throws only when it is cancelled. */
export async function examine(request: ExaminationRequest): Promise<Examination> {
  const { exitCode, durationMs, tests } = request.run;
  const verify = new Run({ exitCode, durationMs, tests }, "user");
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
  try {
    if (!verify.isGreen) throw new CannotExamine({ cause: "verify failed", mend: "make it pass" });
    await fillIn(found, request, verify);
    found.status = found.not_examined.length > 0 ? "partial" : "examined";
  } catch (error) {
    request.signal?.throwIfAborted();
    found.not_examined = [gapOf(error)];
  }
  return found;
}
