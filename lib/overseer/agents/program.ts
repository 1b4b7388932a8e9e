// An agent's program: one that prints JSON lines, and the questions that a preflight asks it.
import { tmpdir } from "node:os";
import type { Env } from "../../base/env.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { linesOf } from "../../base/streams.ts";
import { type Child, runProcess, startProcess } from "../../platform/child.ts";
import { tether } from "../../platform/tether.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { agentEnv } from "../observers/agent_environment.ts";

/** How long a program may take to answer a question that needs no model. */
export const PROBE_MS = 60_000;
/** How long a process that the program left behind may hold its output open. */
const DRAIN_MS = 2000;
const COMPLAINT_LENGTH = 600;

/** Which program to start. */
export interface Program {
  /** Its name in messages, such as `Claude Code`. */
  title: string;
  command: string;
  env: Env;
  /** Set for a program that would go on working, and spending, if this process were killed. */
  outlivesUs?: boolean;
}

/** Where a program runs, and who hears it. */
export interface Listening<Event> {
  cwd?: string;
  signal?: AbortSignal;
  onEvent(event: Event): void;
  /** Lines that fit this are not even parsed. */
  unused?: RegExp;
  /** Sees each line of stderr, and returns true for one that is no complaint. */
  onLog?(line: string): boolean;
}

/** A running program. `ended` gives, after its last event, a sentence on how it exited. */
export interface RunningProgram extends Pick<Child, "stdin" | "stop"> {
  ended: Promise<string>;
}

/** Starts a program, and hands over each JSON object that it prints. */
export function startProgram<Event>(
  { title, command, env, outlivesUs }: Program,
  args: readonly string[],
  { cwd, signal, onEvent, unused, onLog }: Listening<Event>,
): RunningProgram {
  const child = startProcess(command, args, { cwd, signal, env: agentEnv(env) });
  const tethered = outlivesUs ? tether(child, env) : undefined;
  let complaint = "";
  async function readLog(): Promise<void> {
    for await (const line of linesOf(child.stderr)) {
      if (line && !onLog?.(line)) complaint = `${complaint} ${line}`.slice(-COMPLAINT_LENGTH);
    }
  }
  async function readEvents(): Promise<void> {
    for await (const line of linesOf(child.stdout)) {
      const event = line && !unused?.test(line) ? parseJson(line) : undefined;
      if (isObject(event)) onEvent(event as Event);
    }
  }
  // Without its events a program is of no use, and its end is what the caller waits for.
  const reading = Promise.all([readEvents().catch(child.stop), readLog().catch(() => {})]);
  const ended = child.exited.then(async (code) => {
    const timer = setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, DRAIN_MS);
    await reading;
    clearTimeout(timer);
    await tethered;
    const how = code === null ? `${title} was killed` : `${title} exited with code ${code}`;
    return [how, oneLine(complaint)].filter(Boolean).join(": ");
  });
  return { stdin: child.stdin, stop: child.stop, ended };
}

/** Runs a program to its end, outside any project. */
export async function askProgram(
  { command, env }: Omit<Program, "title">,
  args: readonly string[],
  cwd: string = tmpdir(),
): Promise<{ ok: boolean; out: string; err: string }> {
  const signal = AbortSignal.timeout(PROBE_MS);
  const { code, stdout, stderr } = await runProcess(command, args, { cwd, env, signal, input: "" });
  return { ok: code === 0, out: new TextDecoder().decode(stdout), err: stderr };
}

/** Throws `agent_missing` or `agent_failed` unless the program starts. `npmName` is its package. */
export async function requireProgram(program: Program, npmName: string): Promise<void> {
  const fix = `install it with "npm install -g ${npmName}"`;
  const { ok, out, err } = await askProgram(program, ["--version"]).catch((error) => {
    if (codeOf(error) !== "cannot_start") throw error;
    throw new CountersignError(
      "failed",
      "agent_missing",
      `${program.title} is needed, but ${error.message}: ${fix}`,
    );
  });
  if (ok) return;
  const said = clip(oneLine(out + err), 200) || "no output";
  throw new CountersignError(
    "failed",
    "agent_failed",
    `"${program.command} --version" failed (${said}): ${fix}`,
  );
}
