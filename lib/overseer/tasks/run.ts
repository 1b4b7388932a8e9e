// One attempt: a Worker, under a Supervisor if the task has one.
import type { Env } from "../../core/env.ts";
import { messageOf } from "../../core/errors.ts";
import { clip } from "../../text/escape.ts";
import { killMarked } from "../../process/marked.ts";
import { redactJson, redactor, secretsIn } from "../../core/redact.ts";
import { addUsd } from "../observers/budget.ts";
import type { Supervisor } from "../supervisor/contract.ts";
import { verificationOf } from "../review/cycle.ts";
import { describeEvent, type OversightEvent } from "../records/events.ts";
import type { Verification } from "../observers/evidence.ts";
import { verifyTree } from "../review/subject.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { agentsOf, type OpenAgents } from "./agents.ts";
import type { Worker } from "./worker.ts";
import { markOf, onStopRequest } from "./control.ts";
import { overseeAttempt } from "./oversee.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import type { AttemptRecord, Task } from "./task.ts";

/** What the process that runs an attempt gives it. */
export interface Running {
  env: Env;
  openAgents: OpenAgents;
  /** Stops the attempt. */
  signal: AbortSignal;
  /** One line of what is happening, secrets masked. */
  onProgress(who: string, what: string): void;
}

type Conditions = { env: Env; signal: AbortSignal; onEvent(event: OversightEvent): void };

/** With no oversight git is not required, and serves only to notice that verify changed files. */
async function verifyAlone(task: Task, conditions: Conditions): Promise<void> {
  const { cwd, verify: command, verify_timeout_seconds: timeoutSeconds } = task.record;
  if (command === null) return;
  const opening = Workspace.open({ ...conditions, cwd, stateDir: task.dir });
  const snapshot = (): Promise<unknown> => opening.then((it) => it.currentTree()).catch(() => null);
  await verifyTree(snapshot, { ...conditions, command, timeoutSeconds, cwd });
}

/** Runs a claimed attempt to its end, leaves no process of it, and records how it ended. */
export async function runAttempt(
  { task, attempt }: ClaimedAttempt,
  running: Running,
): Promise<void> {
  const { cwd, model, timeout_seconds: seconds } = task.record;
  const { openAgents } = running;
  const mark = markOf(task, attempt);
  const env = { ...running.env, [mark]: "1" };
  const redact = redactor(secretsIn(env));
  const tell = (who: string, what: string): void =>
    running.onProgress(who, clip(redact(what), 300));

  const stop = new AbortController();
  const { signal } = stop;
  const interrupt = (): void => stop.abort("it was interrupted");
  if (running.signal.aborted) interrupt();
  running.signal.addEventListener("abort", interrupt);
  const stopListening = onStopRequest(task, attempt, () => stop.abort("it was stopped"));
  const timer = seconds === null
    ? undefined
    : setTimeout(() => stop.abort(`it timed out after ${seconds} s`), seconds * 1000);

  const said: NonNullable<AttemptRecord["worker"]> = { message: "", cost_usd: 0 };
  const warnings: string[] = [];
  let verify = null as Verification & { log: string } | null;
  function onEvent(event: OversightEvent): void {
    if (event.type === "verify_ended") verify = event;
    tell(...describeEvent(event));
  }

  let supervisor: Supervisor | undefined;
  let worker: Worker | undefined;
  let ending: Pick<AttemptRecord, "state" | "reason"> = { state: "completed", reason: null };
  try {
    const snapshot = await task.snapshot();
    const conditions = { env, signal, onEvent, openAgents };
    supervisor = snapshot && await overseeAttempt(task, attempt, snapshot, conditions);
    worker = await agentsOf(task, openAgents, env).worker().start({
      cwd,
      origin: task.record.origin,
      model: model ?? undefined,
      stateDir: task.dir,
      signal,
      takeCorrection: supervisor?.takeCorrection,
      onTool: (name, subject) => tell("worker", `${name} ${subject}`),
      onUsage({ costUsd, unpricedTokens }) {
        said.cost_usd = addUsd(said.cost_usd, costUsd);
        if (unpricedTokens) said.unpriced_tokens = (said.unpriced_tokens ?? 0) + unpricedTokens;
      },
      onWarning(message) {
        warnings.push(message);
        tell("task", message);
      },
      onTurn(turn) {
        if (turn.text) tell("worker", `says: ${said.message = turn.text}`);
        supervisor?.recordTurn(turn);
      },
    });
    // An earlier attempt may have ended before the Worker heard of the task.
    let text = worker.resumed ? attempt.text : await task.brief();
    while (true) {
      await worker.prompt(text);
      const next = await supervisor?.workerStopped();
      if (!next) await verifyAlone(task, conditions);
      if (next?.action === "continue") text = next.message;
      else if (next?.summary.status === "cancelled") throw signal.reason;
      else break;
    }
  } catch (error) {
    const reason = messageOf(signal.aborted ? signal.reason : error);
    ending = { state: signal.aborted ? "stopped" : "failed", reason };
    await supervisor?.end(signal.aborted ? "cancelled" : "incomplete", reason);
  }

  clearTimeout(timer);
  stopListening();
  running.signal.removeEventListener("abort", interrupt);
  await worker?.close();
  await killMarked(mark);
  if (verify) await task.store.replace(`attempts/${attempt.attempt}/verify.log`, verify.log);
  const outcome = {
    ...ending,
    verify: verificationOf(verify),
    worker: said,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
  const ended_at = new Date().toISOString();
  await task.save({ ...attempt, ...redactJson(outcome, redact), ended_at });
}
