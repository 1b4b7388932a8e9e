import { Buffer } from "node:buffer";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import process from "node:process";
import type { Env } from "../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../base/errors.ts";

/** How long a process has between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;

/** Where a child runs. It gets exactly `env`. Aborting `signal` stops it. */
export interface ProcessOptions {
  cwd?: string;
  env: Env;
  signal?: AbortSignal;
}

/** A running child, in a process group of its own. */
export interface Child {
  stdin: ChildProcessWithoutNullStreams["stdin"];
  stdout: ChildProcessWithoutNullStreams["stdout"];
  stderr: ChildProcessWithoutNullStreams["stderr"];
  pid: number | undefined;
  /**
   * The exit code, or null after a signal. Whatever the child left in its group is killed first.
   * Rejects with `cannot_start` when there is no such program.
   */
  exited: Promise<number | null>;
  /** SIGTERM to the group, then SIGKILL. */
  stop(): void;
}

/** Starts a program with no shell. */
export function startProcess(
  command: string,
  args: readonly string[],
  { cwd, env, signal }: ProcessOptions,
): Child {
  const child = spawn(command, args, { cwd, env: { ...env }, detached: true, windowsHide: true });
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;

  function signalGroup(name: "SIGTERM" | "SIGKILL"): void {
    try {
      if (child.pid) process.kill(-child.pid, name);
    } catch {
      // The group is empty already.
    }
  }
  function stop(): void {
    if (ended) return;
    signalGroup("SIGTERM");
    timer ??= setTimeout(signalGroup, GRACE_MS, "SIGKILL");
  }

  const exited = new Promise<number | null>((resolve, reject) => {
    child.once("exit", (code) => resolve(code));
    child.once("error", (error) => {
      const cause = codeOf(error) === "ENOENT" ? "it was not found" : messageOf(error);
      const message = `cannot start "${command}": ${cause}`;
      reject(new CountersignError("failed", "cannot_start", message, { command }));
    });
  }).finally(() => {
    ended = true;
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    signalGroup("SIGKILL");
  });
  // A child that exits without reading its input is judged by its exit code.
  child.stdin?.on("error", () => {});
  if (signal?.aborted) stop();
  else signal?.addEventListener("abort", stop);
  const { stdin, stdout, stderr, pid } = child;
  return { stdin, stdout, stderr, pid, exited, stop };
}

/** Runs a program to its end and collects its output. */
export async function runProcess(
  command: string,
  args: readonly string[],
  options: ProcessOptions & { input?: string | Uint8Array },
): Promise<{ code: number | null; stdout: Uint8Array; stderr: string }> {
  const child = startProcess(command, args, options);
  child.stdin?.end(options.input);
  const output = Promise.all([child.stdout?.toArray(), child.stderr?.toArray()]);
  // A program that cannot start breaks its pipes too, and `exited` has the better error.
  output.catch(() => {});
  const code = await child.exited;
  const [stdout, stderr] = await output;
  return { code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}
