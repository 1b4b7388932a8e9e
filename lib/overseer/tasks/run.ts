// One attempt: a Worker, under a Supervisor if the task has one.
import type { Env } from "../../base/env.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { killMarked } from "../../platform/marked.ts";
import type { OversightEvent } from "../records/events.ts";
import type { Supervisor } from "../supervisor/contract.ts";
import { agentsOf, type OpenAgents } from "./agents.ts";
import { markOf, onStopRequest } from "./control.ts";
import { Journal, type OnProgress } from "./journal.ts";
import { overseeAttempt } from "./oversee.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import { briefingOf } from "./project.ts";
import { runSetup } from "./setup.ts";
import { type AttemptRecord, isOverseen } from "./task.ts";
import { verifyAlone } from "./verify_alone.ts";
import { noteEnd, noteStart } from "./work.ts";
import { SESSION_LOST, type Worker, type WorkerOptions } from "./worker.ts";

/** What the process that runs an attempt gives it. */
export interface Running {
  env: Env;
  openAgents: OpenAgents;
  /** Stops the attempt. */
  signal: AbortSignal;
  onProgress: OnProgress;
}

/** Joins the three ways to stop an attempt into one signal, whose reason says which it was. */
function stopSignal(
  { task, attempt }: ClaimedAttempt,
  interrupted: AbortSignal,
): { signal: AbortSignal; release(): void } {
  const seconds = task.record.timeout_seconds;
  const stop = new AbortController();
  const interrupt = (): void => stop.abort("it was interrupted");
  if (interrupted.aborted) interrupt();
  interrupted.addEventListener("abort", interrupt);
  const stopListening = onStopRequest(task, attempt, () => stop.abort("it was stopped"));
  const timeOut = (): void => stop.abort(`it timed out after ${seconds} s`);
  const timer = seconds === null ? undefined : setTimeout(timeOut, seconds * 1000);
  return {
    signal: stop.signal,
    release() {
      clearTimeout(timer);
      stopListening();
      interrupted.removeEventListener("abort", interrupt);
    },
  };
}

function workerOptions(
  { task }: ClaimedAttempt,
  signal: AbortSignal,
  journal: Journal,
  supervisor: Supervisor | undefined,
): WorkerOptions {
  const { cwd, origin, model, profile } = task.record;
  return {
    cwd,
    origin,
    model: model ?? undefined,
    stateDir: task.dir,
    signal,
    // Only Roles send corrections.
    takeCorrection: profile === null ? undefined : supervisor?.takeCorrection,
    onTool: (name, subject) => journal.tell("worker", `${name} ${subject}`),
    onUsage: (usage) => journal.usage(usage),
    onWarning: (message) => journal.warning(message),
    onTurn(turn) {
      journal.turn(turn);
      supervisor?.recordTurn(turn);
    },
  };
}

/** An earlier attempt may have ended before the Worker heard of the task. Then it is told all. */
async function firstPrompt(
  { task, attempt }: ClaimedAttempt,
  worker: Worker,
  env: Env,
): Promise<string> {
  if (worker.resumed && !attempt.new_verify) return attempt.text;
  const asked = worker.resumed ? attempt.text : await task.brief();
  return [asked, briefingOf(task.record, env)].filter(Boolean).join("\n\n");
}

/** Sends the Worker back for as long as the Supervisor asks. Throws if the attempt was stopped. */
async function reviseUntilDone(
  worker: Worker,
  supervisor: Supervisor,
  journal: Journal,
): Promise<void> {
  while (true) {
    const next = await supervisor.workerStopped();
    if (next.action === "done") {
      if (next.summary.status === "cancelled") throw new Error(next.summary.reason);
      return;
    }
    await worker.prompt(next.message);
    journal.sentBack();
  }
}

/** Runs a claimed attempt to its end, leaves no process of it, and records how it ended. */
export async function runAttempt(claim: ClaimedAttempt, running: Running): Promise<void> {
  const { task, attempt } = claim;
  const { openAgents } = running;
  const mark = markOf(task, attempt);
  const env = { ...running.env, [mark]: "1" };
  const journal = new Journal(redactor(secretsIn(env)), running.onProgress);
  const { signal, release } = stopSignal(claim, running.signal);
  const conditions = { env, signal, onEvent: (event: OversightEvent) => journal.event(event) };

  let supervisor: Supervisor | undefined;
  let worker: Worker | undefined;
  let ending: Pick<AttemptRecord, "state" | "reason"> = { state: "completed", reason: null };
  try {
    if (attempt.new_verify) journal.warning(`verify was replaced with: ${attempt.new_verify}`);
    await runSetup(claim, conditions, journal);
    await noteStart(task, conditions, (message) => journal.warning(message));
    if (isOverseen(task.record)) {
      const snapshot = await task.snapshot();
      supervisor = await overseeAttempt(task, attempt, snapshot, { ...conditions, openAgents });
    }
    const agent = agentsOf(task, openAgents, env).worker();
    const options = workerOptions(claim, signal, journal, supervisor);
    worker = await agent.start(options);
    try {
      await worker.prompt(await firstPrompt(claim, worker, env));
    } catch (error) {
      if (codeOf(error) !== SESSION_LOST) throw error;
      journal.warning(`${messageOf(error)}, so the Worker was told the whole task in a new one`);
      await worker.close();
      worker = await agent.start(options);
      await worker.prompt(await firstPrompt(claim, worker, env));
    }
    if (supervisor) await reviseUntilDone(worker, supervisor, journal);
    else journal.failed(await verifyAlone(task, conditions));
  } catch (error) {
    const reason = messageOf(signal.aborted ? signal.reason : error);
    ending = { state: signal.aborted ? "stopped" : "failed", reason };
    await supervisor?.end(signal.aborted ? "cancelled" : "incomplete", reason);
  }

  release();
  await worker?.close();
  await killMarked(mark);
  await noteEnd(task, attempt.attempt, env);
  await journal.save(claim, ending);
}
