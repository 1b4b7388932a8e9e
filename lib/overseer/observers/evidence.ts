import type { Signal } from "../../evidence/signals/signal.ts";
import type { Change, Diff, Hidden } from "../../workspace/workspace.ts";
import type { RoleFinding } from "./findings.ts";
import type { History } from "../supervisor/trajectory.ts";

/** An ordinary review runs while the Worker works; a terminal one decides whether it is done. */
export type ReviewKind = "ordinary" | "terminal";

/** How the verify command ended. */
export interface Verification {
  /** The command. */
  command: string;
  /** Null when it timed out or was killed. Only 0 is a success. */
  exit_code: number | null;
  /** Whether it ran out of time. */
  timed_out: boolean;
}

/** What a review is about. Only `task` is needed: plain files in a folder have no diff. */
export interface Evidence {
  kind: ReviewKind;
  /** What was asked for. */
  task: string;
  /** Where the Worker works, relative to the folder under review, if not at its top. */
  workerFolder?: string;
  history?: History;
  changes?: readonly Change[];
  /** Files that hold secrets although their names do not say so. Nobody may read them. */
  withheld?: readonly string[];
  signals?: readonly Signal[];
  hidden?: readonly Hidden[];
  /** `file` holds the whole diff, and must last as long as the review. */
  diff?: Pick<Diff, "excerpt" | "cut"> & { file: string };
  /** Null says that there is no verify command. Only a terminal review is shown the log. */
  verify?: Verification & { log: string } | null;
  /** Findings that are still open. A Role is shown its own and the ordinary ones. */
  open?: readonly RoleFinding[];
  /** The diff since the previous cycle. */
  since?: string;
}

/** What has been said of a verify result: `exited with 1`. */
export function verifyOutcome({ exit_code, timed_out }: Verification): string {
  return timed_out ? "timed out" : exit_code === null ? "was killed" : `exited with ${exit_code}`;
}
