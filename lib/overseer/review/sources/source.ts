// What every kind of evidence is given, and what it may add.
import type { ClearedSignal } from "../../examination/examination.ts";
import type { Signal } from "../../git/signal.ts";
import type { Hidden } from "../../git/workspace.ts";
import type { CommandExamination } from "../../observers/evidence.ts";
import type { Subject } from "../subject.ts";
import type { Verified, Verifying } from "../verify.ts";

/** What plain code has found out about a change. */
export interface Gathered {
  signals: Signal[];
  /** Those of the signals that were shown to be harmless. */
  cleared: ClearedSignal[];
  /** What could not be seen, each as a sentence. A change with a gap does not pass. */
  gaps: string[];
  hidden: Hidden[];
  examinations: CommandExamination[];
}

/** A change whose verify commands have just run. */
export interface Collecting {
  subject: Subject;
  verified: Verified;
  verifying: Verifying;
  /** False under `--no-examine`. */
  examine: boolean;
}

/** One kind of evidence. It sees the facts of the kinds before it, and returns its own. */
export type EvidenceSource = (
  collecting: Collecting,
  earlier: Gathered,
) => Promise<Partial<Gathered>>;
