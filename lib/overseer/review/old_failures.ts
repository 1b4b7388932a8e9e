// Tests that failed before the change too: when they excuse a red verify, and for how long.
import type { Signal } from "../git/signal.ts";
import type { Raised } from "../records/decisions.ts";
import type { Gathered } from "./sources/source.ts";
import { joinCommands, type Verified } from "./verify.ts";

/** Whether a signal stands for a test that failed before the change too. */
export function isOldFailure({ kind }: Pick<Signal, "kind">): boolean {
  return kind === "failure_remains";
}

/**
 * The signals, less the old failures unless they account for the whole of a red verify.
 * Otherwise waiving them would let through a command that failed anew, or that never ran.
 */
export function withoutPartialExcuses(collected: Verified & Gathered): Signal[] {
  const { command, commandRuns, examinations, signals } = collected;
  const allRan = joinCommands(commandRuns.map((run) => run.command)) === command;
  const allExcused = commandRuns.every((run) =>
    run.exit_code === 0 ||
    examinations.some((each) => each.command === run.command && each.signals.some(isOldFailure))
  );
  return allRan && allExcused ? signals : signals.filter((signal) => !isOldFailure(signal));
}

/** Whether verify is red in a way that nobody can waive. Old failures are signals, which they can. */
export function failsAnew(
  verify: { exit_code: number | null } | null,
  signals: readonly Pick<Signal, "kind">[],
): boolean {
  return verify !== null && verify.exit_code !== 0 && !signals.some(isOldFailure);
}

/** The test whose pass ends a waiver of this signal, if there is one. */
export function untilPassing(signal: Signal): Pick<Raised, "until_passing"> {
  const { path, test } = signal;
  return isOldFailure(signal) && test ? { until_passing: { path, test } } : {};
}

/** Whether the test that a waiver waits for has just passed. */
export function nowPasses({ until_passing }: Raised, { commandRuns }: Verified): boolean {
  if (!until_passing) return false;
  const { path, test } = until_passing;
  const results = commandRuns.flatMap(({ tests }) => tests?.tests ?? [])
    .filter(({ name, file = path }) => file === path && ` > ${name}`.endsWith(` > ${test}`));
  return results.length > 0 && results.every(({ outcome }) => outcome === "passed");
}
