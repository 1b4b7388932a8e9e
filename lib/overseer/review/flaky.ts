// Gives the tests that fail in verify one more try, so that a flaky one blocks nothing.
import { failedTests } from "../runners/results.ts";
import { quietEnvironment } from "../verify/environment.ts";
import { runVerify, type VerifyOptions, type VerifyResult } from "../verify/run.ts";

/** So many failures at once are no accident. */
const MOST_RETRIED = 20;

/** A run of verify, and the tests that failed in an earlier one and passed in this. */
export type Retried = VerifyResult & { flaky?: string[] };

/**
 * Runs verify. Tests that fail are run again alone, and if they then pass so is the whole command:
 * its first run may have stopped at them. Only a whole green run replaces a red one.
 */
export async function runWithRetry(command: string, options: VerifyOptions): Promise<Retried> {
  const first = await runVerify(command, options);
  const failed = failedTests(first.tests);
  const mayBeChance = failed.length > 0 && failed.length <= MOST_RETRIED &&
    !failed.some(({ unloaded }) => unloaded);
  if (!first.exitCode || !mayBeChance) return first;

  const env = quietEnvironment(options.env);
  const alone = await runVerify(command, { ...options, env, select: { tests: failed } });
  const passes = ({ tests }: VerifyResult) =>
    failed.every(({ name, file, suite }) =>
      tests?.tests.some((test) =>
        test.name === name && test.file === file && test.suite === suite &&
        test.outcome === "passed"
      )
    );
  if (alone.exitCode !== 0 || !passes(alone)) return first;
  const again = alone.selection?.narrowed ? await runVerify(command, { ...options, env }) : alone;
  if (again.exitCode !== 0 || !passes(again)) return first;
  return { ...again, flaky: failed.map(({ name }) => name) };
}
