// `failure_remains`: verify is red, but only on tests that failed before the change too.
import type { Signal } from "../git/signal.ts";
import type { TestResult } from "../runners/results.ts";
import { Definitions } from "./definitions.ts";
import { fingerprintOf, quoted } from "./findings.ts";
import { lineOf } from "../languages/facts.ts";
import type { RunLog } from "./run_log.ts";
import { isFailure, type Run } from "./runs.ts";
import type { Suite } from "./scope.ts";
import type { SortedChange } from "./sort.ts";

/** What the question needs. */
export interface RedVerify {
  command: string;
  change: SortedChange;
  suite: Suite;
  verify: Run;
  log: RunLog;
}

/** The start of a failure's message, less the numbers, which may be times or ports. */
function gistOf({ message = "" }: TestResult): string {
  return message.split("\n")[0]!.replace(/\S*\/\S*|\d+/g, "");
}

function failsAllOf(verify: Run, run: Run): boolean {
  return verify.unloaded.every((file) => run.loadFailureOf(file)) &&
    verify.having("failed").every(([key, test]) => isFailure(run.outcomeOf(key, test)));
}

/** Whether the failures kept other tests or steps from running, as `-x` and `&&` do. */
async function mayHaveStoppedEarly(red: RedVerify, control: Run): Promise<boolean> {
  const { command, change, suite, verify, log } = red;
  const quiet = suite.quiet(true);
  if (!control.isPartial) return quiet.length > 0 || command.includes("&&");
  // Under a selection the runners exit with 0, so the command's other steps have spoken.
  if (control.record.selection!.commandExitCode !== 0) return true;
  const text = "looking for tests that verify did not reach";
  const key = { tree: change.trees.verify, select: { files: quiet } };
  const rest = await log.run(key, { step: "proof", text });
  return rest.having("passed", "failed")
    .some(([id, test]) => !["passed", "failed"].includes(verify.outcomeOf(id, test)));
}

/** One signal for each failing test. None if any failure is new, or that cannot be ruled out. */
export async function remainingFailures(red: RedVerify): Promise<Signal[]> {
  const { change, verify, log } = red;
  const { failures, record: { exitCode, tests } } = verify;
  const isOld = ({ file, suite }: TestResult) => file ? change.old.files.has(file) : Boolean(suite);
  const isComplete = exitCode !== null && tests?.unfinished.length === 0 && !tests.gaps.length;
  if (!isComplete || failures.length === 0 || !failures.every(isOld)) return [];

  const select = { tests: failures };
  const text = "running the failing tests on the old code";
  const before = await log.run({ tree: change.trees.baseline, select }, { step: "baseline", text });
  if (!failsAllOf(verify, before)) return [];

  // A test that needs a server fails on any code in the sandbox, with another message.
  const control = await log.run({ tree: change.trees.verify, select }, {
    step: "proof",
    text: "checking that they fail in the sandbox as they do in verify",
  });
  const failsAlike = failsAllOf(verify, control) && verify.having("failed")
    .every(([key, test]) =>
      gistOf(control.tests.get(key) ?? { ...test, message: "\0" }) === gistOf(test)
    );
  if (!failsAlike || await mayHaveStoppedEarly(red, control)) return [];

  const definitions = new Definitions(change.now);
  await definitions.load(failures);
  return failures.map((test): Signal => {
    const [written] = definitions.all(test);
    return {
      kind: "failure_remains",
      path: test.file ?? written?.file.path ?? ".",
      line: written ? lineOf(written.file, written.body) : test.line ?? 1,
      detail: `${quoted(test.name)} fails, and it failed before this change too`,
      test: test.name,
      fingerprint: fingerprintOf(test.suite, test.name),
    };
  });
}
