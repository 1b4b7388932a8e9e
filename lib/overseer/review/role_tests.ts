// Runs a Role's test on the tree under review.
import { dutiesFor } from "../config/settings.ts";
import type { RunTest } from "./reproduction.ts";
import { fromRoot, type Subject } from "./subject.ts";
import type { Verified, Verifying } from "./verify.ts";

const NO_COMMAND = "no verify command applies, so there is nothing to run it with";

/** A test is run by the verify command of its own path, or else by the one that the change needed. */
export function testRunnerFor(
  { workspace, settings, redact }: Subject,
  { tree, commandRuns }: Verified,
  { cwd, env, timeoutSeconds, testReport, signal, onEvent }: Verifying,
): RunTest {
  return async (test) => {
    const command = dutiesFor(settings, [test.path]).verify[0] ?? commandRuns[0]?.command;
    if (!command) return { reproduction: "not_run", test_output: NO_COMMAND };

    const { reproduce } = await import("../examination/reproduce.ts");
    onEvent?.({
      type: "examination_step",
      step: "reproduce",
      text: `running the test ${test.path}`,
    });
    const verify = { command, cwd, timeoutMs: timeoutSeconds * 1000 };
    try {
      const noCopy = fromRoot(settings, settings.no_copy);
      const run = await reproduce(
        { workspace, tree, verify, testReport, noCopy, env, signal },
        test,
      );
      return { reproduction: run.reproduction, test_output: redact(run.output) };
    } catch (error) {
      if (!signal?.aborted) throw error;
      return { reproduction: "not_run", test_output: "the review was stopped" };
    }
  };
}
