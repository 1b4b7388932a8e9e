// The Supervisor as a host sees it.
import type { RuleSet } from "../checks/rules.ts";
import type { Store } from "../../store/store.ts";
import type { Snapshot } from "../config/snapshot.ts";
import type { OversightEvent } from "../records/events.ts";
import type { ObserverRunner } from "../observers/port.ts";
import type { Summary } from "../records/summary.ts";
import type { Turn } from "../observers/trajectory.ts";

/** What `startSupervisor` needs. */
export interface SupervisorOptions {
  /**
   * The Profile and its Roles. Every attempt of a task must have the same.
   * With none, verify, the signals and the examination send the Worker back, at most twice.
   */
  snapshot?: Snapshot;
  /** Lets the project file's `profile` and `paths` choose the terminal Roles for each change. */
  profileByPath?: boolean;
  /** What the Worker was asked, for the Observers. */
  task: string;
  /** Where the Worker works, and verify runs: a folder in a git work tree. */
  cwd: string;
  /** The task's own folder, outside that work tree. Using it again opens the next attempt. */
  stateDir: string;
  /** For git and the verify command. The values of variables named like secrets are masked. */
  env: Readonly<Record<string, string | undefined>>;
  /** Runs one Observer. It is needed whenever there are Roles. */
  observe?: ObserverRunner;
  /** `provider/model`, for Roles that name none. */
  workerModel?: string;
  /** A shell command that must succeed, run whenever the Worker stops. By default, the project file's. */
  verify?: string;
  /** How long it may run. 600 by default. */
  verifyTimeoutSeconds?: number;
  /** Which signals send the Worker back. By default, the project file's rules. */
  rules?: RuleSet;
  /** False turns the examination off. */
  examine?: boolean;
  /** False runs old code in an unconfined copy. By default, the project file's `sandbox`. */
  sandbox?: boolean;
  /** True requires a test that fails without the change. By default, its `require_tests`. */
  requireTests?: boolean;
  /** True breaks the changed lines to see whether tests notice. By default, its `mutate`. */
  mutate?: boolean;
  /**
   * The attempt's number. By default, one more than the last in the Store.
   * An attempt that another process began goes on with its count of revisions.
   */
  attempt?: number;
  /** For a first attempt that is opened late: the commit to take as the base. */
  baseCommit?: string;
  /** For an attempt that is opened late: the git tree that the Worker started it from. */
  startTree?: string;
  /** Git trees from earlier in the task, oldest first. Their tests are protected like the base's. */
  earlierTrees?: readonly string[];
  /** Where the artifacts go. By default, files in `oversight` under `stateDir`. */
  store?: Store;
  /** If given, passes and standing blocks are kept here, and waivers are read from here. */
  passes?: Store;
  /** Stops all that is running. The attempt then ends as `cancelled`. */
  signal?: AbortSignal;
  /** Told of what happens, as it happens. Whatever it throws is ignored. */
  onEvent?(event: OversightEvent): void;
  /** The time in milliseconds, for the artifacts. `Date.now` by default. */
  now?(): number;
}

/** What the host does after the Worker has stopped. */
export type Next =
  /** Prompt the same Worker with `message`, and report its next stop. */
  | { action: "continue"; message: string }
  /** The attempt is over. */
  | { action: "done"; summary: Summary };

/** Oversees one attempt of a Worker that the host runs. No method throws or rejects. */
export interface Supervisor {
  /** Call after each of the Worker's turns. Observers that it wakes run in the background. */
  recordTurn(turn: Turn): void;
  /** Call just before each model call, and add the text, if any, to it as a user message. */
  takeCorrection(): Promise<string | undefined>;
  /** Call when the Worker has stopped by itself. Runs verify and the terminal review. */
  workerStopped(): Promise<Next>;
  /**
   * Ends the attempt early: `cancelled` if it was stopped, `incomplete` if the Worker failed. Waits
   * for the Observers and verify to be gone. An attempt that is over keeps its summary.
   */
  end(status: "cancelled" | "incomplete", reason: string): Promise<Summary>;
}
