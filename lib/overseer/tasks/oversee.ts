import { countersignHome, type Env } from "../../base/env.ts";
import type { Supervisor, SupervisorOptions } from "../supervisor/contract.ts";
import type { Snapshot } from "../config/snapshot.ts";
import { startSupervisor } from "../supervisor/start.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { agentsOf, type OpenAgents } from "./agents.ts";
import { type AttemptRecord, observerModelOf, type Task } from "./task.ts";

/** Where the passes of all tasks are kept: give it to `passesOf`. */
export function passStore(env: Env): Store {
  return fileStore(countersignHome(env));
}

/** What an attempt runs with. `workerModel` is the task's own unless it is given. */
export interface Conditions extends
  Pick<
    SupervisorOptions,
    | "env"
    | "signal"
    | "onEvent"
    | "workerModel"
    | "startTree"
    | "earlierTrees"
    | "baseCommit"
    | "profileByPath"
  > {
  openAgents: OpenAgents;
}

/** Starts the Supervisor of a task's attempt. */
export async function overseeAttempt(
  task: Task,
  { attempt }: AttemptRecord,
  snapshot: Snapshot | undefined,
  options: Conditions,
): Promise<Supervisor> {
  const { cwd, verify, verify_timeout_seconds } = task.record;
  const { env, signal, onEvent, openAgents } = options;
  return startSupervisor({
    env,
    signal,
    onEvent,
    snapshot,
    profileByPath: options.profileByPath ?? task.record.profile_by_path,
    rules: task.record.rules,
    examine: task.record.examine,
    sandbox: task.record.sandbox,
    requireTests: task.record.require_tests,
    mutate: task.record.mutate,
    startTree: options.startTree,
    earlierTrees: options.earlierTrees,
    baseCommit: options.baseCommit,
    attempt,
    cwd,
    task: await task.brief(),
    stateDir: task.dir,
    observe: (request) => agentsOf(task, openAgents, env).observer().observe(request),
    workerModel: options.workerModel ?? observerModelOf(task.record),
    verify: verify ?? undefined,
    verifyTimeoutSeconds: verify_timeout_seconds,
    passes: passStore(options.env),
  });
}
