import { countersignHome, type Env } from "../../core/env.ts";
import type { Supervisor, SupervisorOptions } from "../supervisor/contract.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import { startSupervisor } from "../supervisor/start.ts";
import { piObserver } from "../../agents/pi/observer.ts";
import type { Pi } from "../../agents/pi/process.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import type { AttemptRecord, Task } from "./task.ts";

/** Where the passes of all tasks are kept: give it to `passesOf`. */
export function passStore(env: Env): Store {
  return fileStore(countersignHome(env));
}

/** What an attempt runs with. `pi` and `workerModel` are the task's own unless they are given. */
export interface Conditions
  extends Pick<SupervisorOptions, "env" | "signal" | "onEvent" | "workerModel"> {
  pi?: Pi;
}

/** Starts the Supervisor of a task's attempt, with Pi for its Observers. */
export async function overseeAttempt(
  task: Task,
  { attempt }: AttemptRecord,
  snapshot: Snapshot,
  options: Conditions,
): Promise<Supervisor> {
  const { cwd, model, pi, verify, verify_timeout_seconds } = task.record;
  return startSupervisor({
    ...options,
    ...{ snapshot, attempt, cwd, task: await task.brief(), stateDir: task.dir },
    observe: piObserver(options.pi ?? { command: pi, env: options.env }),
    workerModel: options.workerModel ?? model ?? undefined,
    verify: verify ?? undefined,
    verifyTimeoutSeconds: verify_timeout_seconds,
    passes: passStore(options.env),
  });
}
