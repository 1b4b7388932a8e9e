// What an Observer is shown.
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Examination } from "../examination/examination.ts";
import type { Signal } from "../git/signal.ts";
import type { Change, Diff, Hidden } from "../git/workspace.ts";
import type { History } from "./trajectory.ts";
import type { RoleFinding } from "./findings.ts";
import type { ReviewKind } from "./port.ts";

/** How the verify command ended. */
export interface Verification {
  /** The command. */
  command: string;
  /** Null when it timed out or was killed. Only 0 is a success. */
  exit_code: number | null;
  /** Whether it ran out of time. */
  timed_out: boolean;
  /** The tests that failed in a first run, and then passed. */
  flaky?: string[];
}

/** The examination of one verify command. A change has several if its paths name several. */
export interface CommandExamination extends Examination {
  /** The verify command that was examined. */
  command: string;
}

/** A file in which a project tells agents how to work, such as `AGENTS.md`. */
export interface Conventions {
  path: string;
  text: string;
}

/** What a review is about. Only `task` is needed: plain files in a folder have no diff. */
export interface Evidence {
  kind: ReviewKind;
  /** What was asked for. */
  task: string;
  /** The part of `task` that its author wrote, if we added words. Only this can clear a signal. */
  asked?: string;
  /** The git tree under review. */
  tree?: string;
  /** Where the Worker works, relative to the folder under review, if not at its top. */
  workerFolder?: string;
  history?: History;
  changes?: readonly Change[];
  /** Files that hold secrets although their names do not say so. Nobody may read them. */
  withheld?: readonly string[];
  /**
   * `cleared` says what the examination showed, if it showed a signal to be harmless.
   * `clearable` marks a signal that blocks unless a Role with `may_clear` names its `id`.
   */
  signals?: readonly (Signal & { cleared?: string; id?: string; clearable?: true })[];
  hidden?: readonly Hidden[];
  /** `file` holds the whole diff, and must last as long as the review. */
  diff?: Pick<Diff, "excerpt" | "cut"> & { file: string };
  /** Null says that there is no verify command. Only a terminal review is shown the log. */
  verify?: Verification & { log: string } | null;
  examinations?: readonly CommandExamination[];
  /** As the base has them, so that a change cannot write its reviewer's instructions. */
  conventions?: readonly Conventions[];
  /** Findings that are still open. A Role is shown its own and the ordinary ones. */
  open?: readonly RoleFinding[];
  /** What a person has let through, each in one line. */
  waived?: readonly string[];
  /** The diff since the previous cycle. */
  since?: string;
  /** What the Worker said when it disputed the last cycle and changed nothing. */
  answer?: string;
  /** The Role's own findings whose tests passed. It is told so once, and reports again. */
  refuted?: readonly RoleFinding[];
}

/** How a verify command ended, in words such as `exited with 1`. */
export function verifyOutcome({ exit_code, timed_out, flaky }: Verification): string {
  if (flaky) {
    return `exited with 0 on a second run (flaky: ${clip(oneLine(flaky.join(", ")), 200)})`;
  }
  if (timed_out) return "timed out";
  return exit_code === null ? "was killed" : `exited with ${exit_code}`;
}
