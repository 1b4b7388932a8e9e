// Runs the verify command.
import type { Buffer } from "node:buffer";
import { realpath } from "node:fs/promises";
import type { Env } from "../../base/env.ts";
import { newId } from "../../base/ids.ts";
import { type Redact, redactor, secretsIn } from "../../base/redact.ts";
import { withScratch } from "../../platform/scratch.ts";
import { startProcess } from "../../platform/child.ts";
import { killMarked } from "../../platform/marked.ts";
import { type Checkouts, checkoutsAt } from "../git/checkouts.ts";
import { secretsInFiles } from "../git/secret_values.ts";
import { type Collector, prepareRun } from "./collect.ts";
import { Output } from "./output.ts";
import { failedTests, type TestResults } from "../runners/results.ts";
import type { Selection, SelectionOutcome } from "../runners/selection.ts";

/** Where and how long the verify command runs. */
export interface VerifyOptions {
  cwd: string;
  env: Env;
  timeoutMs: number;
  signal?: AbortSignal;
  /** A JUnit XML or TAP file that the command writes, as a path from `cwd`. */
  testReport?: string;
  /** Called once the command is under way. */
  onStart?(): void;
  /** Given for a scratch copy. Otherwise git is asked. */
  checkouts?: Checkouts;
  /** Runs only these tests, in each runner that can. The command itself stays as it is. */
  select?: Selection;
  /**
   * Gives the program and arguments that run `words` in a sandbox. The folder `results` must be
   * readable and writable there, at the same path, and what is written to it must last.
   */
  wrap?(words: string[], results: string): string[] | Promise<string[]>;
}

/** How the verify command ended. It passed only if `exitCode` is 0. */
export interface VerifyResult {
  /**
   * Null when it timed out, was cancelled or died of a signal, whatever it then exited with.
   * With a selection that was honoured and narrowed, it is 1 if a selected test failed, else 0:
   * a coverage threshold fails when few tests run.
   */
  exitCode: number | null;
  timedOut: boolean;
  /** Whether `signal` stopped it. */
  cancelled: boolean;
  durationMs: number;
  /** Its stdout and stderr in order, secrets masked: the first and last 1 MiB, the cut named. */
  log: string;
  /** The bytes that the log leaves out. */
  cutBytes: number;
  /** The result of each test, secrets masked. Null when no known runner reported. */
  tests: TestResults | null;
  /** What became of `select`, if it was given. */
  selection?: SelectionOutcome;
}

/** How long output may go on after the command's end, from a process that could not be found. */
const DRAIN_MS = 2000;
/** A longer delay overflows the timer, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** What git sets for a hook. A test's own git commands would act on the user's index with them. */
const HOOK_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

/**
 * Runs its arguments with no stdin and one output stream. Beside it a watcher reads our end of the stdin
 * pipe, which closes even if this process is killed outright, and then kills the group.
 */
const WRAPPER = `exec 3<&0
( (trap '' TERM; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & )
exec "$@" </dev/null 2>&1 3<&-`;

type Ending = Pick<VerifyResult, "exitCode" | "timedOut" | "cancelled" | "durationMs">;

/** Runs a command to its end, and ends every process that it started. */
async function runCommand(
  words: string[],
  { cwd, env, timeoutMs, signal, onStart }: VerifyOptions,
  output: Output,
): Promise<Ending> {
  const began = performance.now();
  const mark = `COUNTERSIGN_VERIFY_${newId().replaceAll("-", "")}`;
  const kept = Object.entries(env).filter(([name]) => !HOOK_VARIABLE.test(name));
  const child = startProcess("/bin/sh", ["-c", WRAPPER, "sh", ...words], {
    cwd,
    env: { ...Object.fromEntries(kept), [mark]: "1" },
    signal,
  });

  onStart?.();

  child.stderr?.resume();
  child.stdout?.on("data", (chunk: Buffer) => output.add(chunk));
  const drained = new Promise((resolve) => child.stdout?.once("close", resolve));

  let timedOut = false;
  const deadline = setTimeout(() => {
    timedOut = true;
    child.stop();
  }, Math.min(timeoutMs, LONGEST_TIMER_MS));
  const code = await child.exited.finally(() => clearTimeout(deadline));
  const cancelled = signal?.aborted ?? false;
  const durationMs = Math.round(performance.now() - began);

  child.stdin.destroy();
  await killMarked(mark);
  const giveUp = setTimeout(() => child.stdout.destroy(), DRAIN_MS);
  await drained;
  clearTimeout(giveUp);

  const exitCode = timedOut || cancelled ? null : code;
  return { exitCode, timedOut, cancelled, durationMs };
}

/** Masks the secrets of the environment, and of the work tree's secret files. */
async function secretMask(cwd: string, env: Env): Promise<Redact> {
  // A task that is not overseen needs no git work tree, and its log goes to no Observer.
  const inFiles = await secretsInFiles({ cwd, env }).catch(() => ({ values: [], lines: [] }));
  return redactor([...secretsIn(env), ...inFiles.values, ...inFiles.lines]);
}

async function runAndCollect(
  { words, env, collect }: Collector,
  options: VerifyOptions,
): Promise<VerifyResult> {
  const output = new Output();
  const ending = await runCommand(words, { ...options, env }, output);
  const redact = await secretMask(options.cwd, options.env);
  const collected = await collect({ exitCode: ending.exitCode, output: output.start() }, redact);
  const { tests, selection } = collected;
  if (selection?.narrowed && ending.exitCode !== null) {
    // A runner may exit with 0 under a selection, so that the command goes on.
    const hasFailure = selection.honoured
      ? selection.results.some(({ outcome }) => outcome === "failed")
      : ending.exitCode !== 0 || failedTests(tests).length + tests!.unfinished.length > 0;
    selection.commandExitCode = ending.exitCode;
    ending.exitCode = hasFailure ? 1 : 0;
  }
  return { ...ending, ...output.log(redact), ...collected };
}

/** Runs a command as verify is run, but collects no results. It is for a project's setup. */
export async function runPlain(
  command: string,
  options: VerifyOptions,
): Promise<Omit<VerifyResult, "tests">> {
  const output = new Output();
  const ending = await runCommand(["/bin/sh", "-c", command], options, output);
  return { ...ending, ...output.log(await secretMask(options.cwd, options.env)) };
}

/** Runs the verify command in `sh` with no stdin, and collects the result of each test if it can. */
export function runVerify(command: string, options: VerifyOptions): Promise<VerifyResult> {
  const { env, testReport, select, wrap } = options;
  return withScratch("verify", async (folder) => {
    const cwd = await realpath(options.cwd).catch(() => options.cwd);
    const checkouts = options.checkouts ?? await checkoutsAt({ cwd, env });
    const place = { ...checkouts, folder, command, cwd, env, testReport, select };
    const prepared = await prepareRun({ ...place, isConfined: wrap !== undefined });
    const collector = {
      ...prepared,
      words: await wrap?.(prepared.words, folder) ?? prepared.words,
    };

    const result = await runAndCollect(collector, options);
    // A sandbox, such as Node's --permission, may refuse the listener. That must not fail verify.
    const isRefused = result.exitCode && result.log.includes(folder) &&
      /ERR_ACCESS_DENIED|Cannot find module/.test(result.log) && result.tests === null;
    return isRefused ? runAndCollect({ ...collector, env }, options) : result;
  });
}
