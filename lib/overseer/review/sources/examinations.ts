import { dutiesFor } from "../../config/settings.ts";
import type { CommandExamination } from "../../observers/evidence.ts";
import { failedTests } from "../../runners/results.ts";
import { fromRoot, scanOf, testGlobsOf } from "../subject.ts";
import type { Collecting, Gathered } from "./source.ts";

/** A verify that ran another checkout's code says nothing of the change. */
function worktreeGaps(done: readonly CommandExamination[]): string[] {
  return done.filter(({ ran_elsewhere }) => ran_elsewhere)
    .flatMap(({ not_examined }) => not_examined.map(({ cause, mend }) => `${cause}: ${mend}`));
}

/** Examines each verify command of a change that holds still. A red one must have failing tests. */
export async function examinations(
  { subject, verified, verifying, examine: isWanted }: Collecting,
  gathered: Gathered,
): Promise<Partial<Gathered>> {
  const { workspace, base, settings, earlierTrees = [] } = subject;
  const { tree, verify, commandRuns } = verified;
  const red = commandRuns.filter(({ exit_code }) => exit_code !== 0);
  const mayPass = verify && red.every(({ tests }) => failedTests(tests).length > 0);
  const since = earlierTrees.filter((each) => each !== base.tree && each !== tree);
  const hasChange = tree !== base.tree || since.length > 0;
  if (!isWanted || !hasChange || verify?.changed_tree || !mayPass) return {};

  const { examine } = await import("../../examination/examine.ts");
  const { cwd, env, timeoutSeconds, testReport, signal, onEvent } = verifying;
  const earlier = await Promise.all(since.map(async (from) => {
    return { tree: from, signals: (await scanOf(subject, tree, from)).signals };
  }));
  const done: CommandExamination[] = [];
  const budget = { seconds: settings.mutation_seconds, spentMs: 0 };
  // Those that failed come first: if a failure is new, nothing more is worth running.
  for (const run of new Set([...red, ...commandRuns])) {
    const { command, exit_code, duration_ms, tests, flaky = [] } = run;
    const covers = (path: string) => dutiesFor(settings, [path]).verify.includes(command);
    const found = await examine({
      workspace,
      baseTree: base.tree,
      tree,
      earlier,
      verify: { command, cwd, timeoutMs: timeoutSeconds * 1000 },
      run: { exitCode: exit_code, durationMs: duration_ms, tests },
      signals: gathered.signals,
      testGlobs: testGlobsOf(settings),
      testReport,
      sandbox: settings.sandbox,
      noCopy: fromRoot(settings, settings.no_copy),
      requireTests: settings.require_tests,
      mutation: settings.mutate ? { budget, folder: subject.stateDir, covers } : undefined,
      env,
      signal,
      onProgress: ({ step, text }) => onEvent?.({ type: "examination_step", step, text }),
    });
    const signals = found.signals.filter(({ kind }) => settings.signals[kind] !== "off");
    if (exit_code !== 0 && !signals.some(({ kind }) => kind === "failure_remains")) return {};
    done.push({ command, ...found, signals, flaky: [...new Set([...flaky, ...found.flaky])] });
  }
  return {
    examinations: done,
    gaps: worktreeGaps(done),
    signals: done.flatMap(({ signals }) => signals),
    cleared: done.flatMap(({ cleared }) => cleared),
  };
}
