import { Buffer } from "node:buffer";

import { newId } from "../../core/ids.ts";
import type { Env } from "../../core/env.ts";
import { killMarked } from "../../process/marked.ts";
import { startProcess } from "../../process/child.ts";
import { type Redact, redactor, secretsIn } from "../../core/redact.ts";
import { secretsInFiles } from "../../workspace/secret_values.ts";
import type { TestResults } from "./results.ts";

/** Where and how long the verify command runs. */
export interface VerifyOptions {
  cwd: string;
  env: Env;
  timeoutMs: number;
  signal?: AbortSignal;
  /** A JUnit XML or TAP file that the command writes, as a path from `cwd`. */
  testReport?: string;
}

/** How the verify command ended. It passed only if `exitCode` is 0. */
export interface VerifyResult {
  /** Null when it timed out, was cancelled or died of a signal, whatever it then exited with. */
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
}

const KEPT_BYTES = 1024 * 1024;
/** The most that is given up to make a cut fall between lines. */
const MARGIN_BYTES = 4096;
/** How long output may go on after the command's end, from a process that could not be found. */
const DRAIN_MS = 2000;
/** A longer delay overflows the timer, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** What git sets for a hook. A test's own git commands would act on the user's index with them. */
const HOOK_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

/**
 * Runs `$1` with no stdin and one output stream. Beside it a watcher reads our end of the stdin
 * pipe, which closes even if this process is killed outright, and then kills the group.
 */
const WRAPPER = `exec 3<&0
( (trap '' TERM; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & )
exec /bin/sh -c "$1" </dev/null 2>&1 3<&-`;

/** The start and the end of a stream, in constant memory. */
class Ends {
  readonly #head = Buffer.alloc(KEPT_BYTES);
  /** A ring, whose oldest byte is where the next one goes. */
  readonly #tail = Buffer.alloc(KEPT_BYTES);
  #total = 0;

  add(chunk: Buffer): void {
    while (chunk.length > 0) {
      const target = this.#total < KEPT_BYTES ? this.#head : this.#tail;
      const copied = chunk.copy(target, this.#total % KEPT_BYTES);
      this.#total += copied;
      chunk = chunk.subarray(copied);
    }
  }

  /** The text, masked. The line on each side of a cut goes too: half a secret escapes its mask. */
  read(redact: Redact): { log: string; cutBytes: number } {
    if (this.#total <= 2 * KEPT_BYTES) {
      const whole = Buffer.concat([this.#head, this.#tail], this.#total);
      return { log: redact(whole.toString()), cutBytes: 0 };
    }
    const oldest = this.#total % KEPT_BYTES;
    const tail = Buffer.concat([this.#tail.subarray(oldest), this.#tail.subarray(0, oldest)]);
    const headEnd = Math.max(this.#head.lastIndexOf("\n") + 1, KEPT_BYTES - MARGIN_BYTES);
    const tailStart = tail.subarray(0, MARGIN_BYTES).indexOf("\n") + 1 || MARGIN_BYTES;
    const cutBytes = this.#total - headEnd - (KEPT_BYTES - tailStart);
    const [start, end] = [this.#head.subarray(0, headEnd), tail.subarray(tailStart)];
    return { log: redact(`${start}\n[cut: ${cutBytes} bytes of output]\n${end}`), cutBytes };
  }
}

/** Runs the verify command in `sh` with no stdin, and ends every process that it started. */
export async function runVerify(
  command: string,
  { cwd, env, timeoutMs, signal }: VerifyOptions,
): Promise<VerifyResult> {
  const began = performance.now();
  const mark = `COUNTERSIGN_VERIFY_${newId().replaceAll("-", "")}`;
  const kept = Object.entries(env).filter(([name]) => !HOOK_VARIABLE.test(name));

  const child = startProcess("/bin/sh", ["-c", WRAPPER, "sh", command], {
    cwd,
    env: { ...Object.fromEntries(kept), [mark]: "1" },
    signal,
  });

  child.stderr?.resume();
  const output = new Ends();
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
  // A task that is not overseen needs no git work tree, and its log goes to no Observer.
  const { values = [], lines = [] } = await secretsInFiles({ cwd, env }).catch(() => undefined) ??
    {};
  const redact = redactor([...secretsIn(env), ...values, ...lines]);
  return { exitCode, timedOut, cancelled, durationMs, ...output.read(redact), tests: null };
}
