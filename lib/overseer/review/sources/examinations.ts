import type { NotExamined } from "../../../evidence/examination/examination.ts";
import { checkoutsAt } from "../../../workspace/checkouts.ts";
import type { CommandExamination } from "../../observers/evidence.ts";
import { testGlobsOf } from "../subject.ts";
import type { Collecting, Facts } from "./source.ts";

/**
 * Tests that pass when all the code is broken ran other code. In a worktree that is most likely the
 * main checkout's, through an installed package, so verify's own result says nothing of the change.
 */
async function worktreeGaps(
  done: readonly CommandExamination[],
  notOwnCode: NotExamined,
  { cwd, env, signal }: Collecting["verifying"],
): Promise<string[]> {
  const ranOtherCode = done.some(({ not_examined, squares }) =>
    not_examined.includes(notOwnCode) && squares.verify?.counts?.passed
  );
  if (!ranOtherCode) return [];
  const [main] = (await checkoutsAt({ cwd, env, signal })).elsewhere;
  if (main === undefined) return [];
  return [
    "verify does not run this worktree's code: its tests pass even when that code is broken. " +
    `Have it build or install the project in the worktree, and not use ${main}`,
  ];
}

/** Examines each verify command, once all of them are green on a change that holds still. */
export async function examinations(
  { subject, verified, verifying, examine: isWanted }: Collecting,
  earlier: Facts,
): Promise<Partial<Facts>> {
  const { workspace, base, settings } = subject;
  const { tree, verify, commandRuns } = verified;
  const isGreen = verify?.exit_code === 0 && !verify.changed_tree;
  if (!isWanted || !isGreen || tree === base.tree) return {};

  const { examine, NOT_OWN_CODE } = await import("../../../evidence/examination/examine.ts");
  const { cwd, env, timeoutSeconds, testReport, signal, onEvent } = verifying;
  const done: CommandExamination[] = [];
  for (const { command, exit_code, duration_ms, tests } of commandRuns) {
    const examination = await examine({
      workspace,
      baseTree: base.tree,
      tree,
      verify: { command, cwd, timeoutMs: timeoutSeconds * 1000 },
      run: { exitCode: exit_code, durationMs: duration_ms, tests },
      signals: earlier.signals,
      testGlobs: testGlobsOf(settings),
      testReport,
      env,
      signal,
      onProgress: ({ step, text }) => onEvent?.({ type: "examination_step", step, text }),
    });
    const signals = examination.signals.filter(({ kind }) => settings.signals[kind] !== "off");
    done.push({ command, ...examination, signals });
  }
  return {
    examinations: done,
    gaps: await worktreeGaps(done, NOT_OWN_CODE, verifying),
    signals: done.flatMap(({ signals }) => signals),
    cleared: done.flatMap(({ cleared }) => cleared),
  };
}
