import type { CommandExamination } from "../../observers/evidence.ts";
import { statedTask, testGlobsOf } from "../subject.ts";
import type { Collecting, Gathered } from "./source.ts";

/** A verify that ran another checkout's code says nothing of the change. */
function worktreeGaps(done: readonly CommandExamination[]): string[] {
  return done.filter(({ ran_elsewhere }) => ran_elsewhere)
    .flatMap(({ not_examined }) => not_examined.map(({ cause, mend }) => `${cause}: ${mend}`));
}

/** Examines each verify command, once all of them are green on a change that holds still. */
export async function examinations(
  { subject, verified, verifying, examine: isWanted }: Collecting,
  earlier: Gathered,
): Promise<Partial<Gathered>> {
  const { workspace, base, settings } = subject;
  const { tree, verify, commandRuns } = verified;
  const isGreen = verify?.exit_code === 0 && !verify.changed_tree;
  if (!isWanted || !isGreen || tree === base.tree) return {};

  const { examine } = await import("../../examination/examine.ts");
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
      task: statedTask(subject),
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
    gaps: worktreeGaps(done),
    signals: done.flatMap(({ signals }) => signals),
    cleared: done.flatMap(({ cleared }) => cleared),
  };
}
