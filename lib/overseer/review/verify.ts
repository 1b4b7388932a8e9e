// Runs a change's verify commands until the files hold still.
import type { Env } from "../../base/env.ts";
import type { Scan } from "../checks/find.ts";
import { failedTests, type TestResult, type TestResults } from "../runners/results.ts";
import type { Verification } from "../observers/evidence.ts";
import type { OversightEvent } from "../records/events.ts";
import { runWithRetry } from "./flaky.ts";

/** The verify command's time, unless the user gives another. */
export const VERIFY_TIMEOUT_SECONDS = 600;

/** How many failing tests a record names. */
const FAILED_TESTS_KEPT = 50;

/** How verify commands run. */
export interface Verifying {
  timeoutSeconds: number;
  cwd: string;
  env: Env;
  /** The project file's `test_report`. */
  testReport?: string;
  signal?: AbortSignal;
  onEvent?(event: OversightEvent): void;
  /** Called each time that a command is under way. */
  onStart?(): void;
}

/** A test that failed. Its texts come from the project. */
export interface FailedTest {
  /** Its name, after the names of its groups. */
  name: string;
  /** Its file, where the runner says. */
  path?: string;
  /** Its line, where the runner says. */
  line?: number;
  /** The start of the runner's words about the failure. */
  message?: string;
}

/** One run of one command. */
export interface CommandRun extends Verification {
  log: string;
  duration_ms: number;
  tests: TestResults | null;
}

/** The last run of the verify commands, as one result: those that failed, or else all. */
export interface VerifyRun extends Verification {
  log: string;
  duration_ms: number;
  /** 2 when the first run changed the tree. */
  runs: number;
  /** Whether this run changed the tree, which is then not the one that it checked. */
  changed_tree: boolean;
  failed_tests: FailedTest[];
}

/** A tree, and what its verify commands did. With no command, `verify` is null. */
export interface Verified<Tree = string> {
  tree: Tree;
  /** The commands that were due, as one text. Those after a failure may not have run. */
  command: string | null;
  verify: VerifyRun | null;
  commandRuns: CommandRun[];
  /** The signals of the tree's change, if they were read while verify ran. */
  scan?: Scan;
}

/** A verify result without its log. */
export function verificationOf(run: Verification | null): Verification | null {
  if (!run) return null;
  const { command, exit_code, timed_out, flaky } = run;
  return { command, exit_code, timed_out, ...flaky && { flaky } };
}

/** Several commands as the one text that reports and passes name. */
export function joinCommands(commands: readonly string[]): string | null {
  if (commands.length <= 1) return commands[0] ?? null;
  return commands.map((command) => `(${command})`).join(" && ");
}

/**
 * Runs the commands in order, up to the first that fails with no test to show for it.
 * Tests may have failed before the change too, and then the later commands still have to pass.
 */
async function runEach(commands: readonly string[], verifying: Verifying): Promise<CommandRun[]> {
  const { timeoutSeconds, cwd, env, testReport, signal, onEvent, onStart } = verifying;
  const options = { cwd, env, signal, testReport, onStart, timeoutMs: timeoutSeconds * 1000 };
  const runs: CommandRun[] = [];
  for (const command of commands) {
    onEvent?.({ type: "verify_started", command });
    const result = await runWithRetry(command, options);
    signal?.throwIfAborted();
    const { exitCode, timedOut, durationMs, log, tests, flaky } = result;
    const outcome = {
      command,
      exit_code: exitCode,
      timed_out: timedOut,
      log,
      ...flaky && { flaky },
    };
    onEvent?.({ type: "verify_ended", ...outcome });
    runs.push({ ...outcome, duration_ms: durationMs, tests });
    if (exitCode === null || (exitCode !== 0 && failedTests(tests).length === 0)) break;
  }
  return runs;
}

function failedTestOf({ name, file, line, message }: TestResult): FailedTest {
  return { name, path: file, line, message };
}

function combine(commandRuns: readonly CommandRun[]): Omit<VerifyRun, "runs" | "changed_tree"> {
  const red = commandRuns.filter(({ exit_code }) => exit_code !== 0);
  const shown = red.length > 0 ? red : commandRuns;
  const last = shown.at(-1)!;
  const failed = red.flatMap(({ tests }) => failedTests(tests)).slice(0, FAILED_TESTS_KEPT);
  const flaky = shown.flatMap((run) => run.flaky ?? []);
  return {
    ...flaky.length > 0 && { flaky },
    command: joinCommands(shown.map(({ command }) => command))!,
    exit_code: last.exit_code,
    timed_out: last.timed_out,
    log: shown.map(({ log }) => log).join("\n"),
    duration_ms: commandRuns.reduce((sum, run) => sum + run.duration_ms, 0),
    failed_tests: failed.map(failedTestOf),
  };
}

/** Runs the commands that are due for the tree, and once more if they changed it. */
export async function verifyUntilSteady<Tree>(
  takeTree: () => Promise<Tree>,
  commandsFor: (tree: Tree) => readonly string[] | Promise<readonly string[]>,
  verifying: Verifying,
): Promise<Verified<Tree>> {
  let tree = await takeTree();
  for (let runs = 1;; runs++) {
    const commands = await commandsFor(tree);
    if (commands.length === 0) return { tree, command: null, verify: null, commandRuns: [] };
    const commandRuns = await runEach(commands, verifying);
    const result = combine(commandRuns);
    const before = tree;
    tree = await takeTree();
    const changed_tree = tree !== before;
    if (changed_tree && !result.timed_out && runs === 1) continue;
    const verify = { ...result, runs, changed_tree };
    return { tree, command: joinCommands(commands), verify, commandRuns };
  }
}
