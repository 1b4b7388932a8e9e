// What `startSupervisor` makes ready for one attempt.
import type { Signal } from "../git/signal.ts";
import type { CycleRecord } from "../records/cycle.ts";
import type { Summary } from "../records/summary.ts";
import type { OpenChange } from "../review/cycle_input.ts";
import type { SupervisorOptions } from "./contract.ts";
import type { FrozenProject } from "./frozen.ts";

/** An attempt that is about to begin, or to go on. */
export interface Opening extends OpenChange {
  options: SupervisorOptions;
  /** Aborts `verifying.signal`, which everything that waits is given. */
  stop: AbortController;
  project: FrozenProject;
  seed: number;
  /** Where the Worker works, from the top of the work tree. */
  workerFolder: string | undefined;
  /** Signals that were there before this attempt. */
  oldSignals: readonly Signal[];
  /** The summary that was last written: the attempt before's, or this one's if it is resumed. */
  previous: Summary | undefined;
  /** The last cycle of this attempt, if it is resumed. */
  lastCycle: CycleRecord | undefined;
}
