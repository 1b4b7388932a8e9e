/** What a signal says happened. */
export type SignalKind =
  | "test_deleted"
  | "test_skipped"
  | "assertions_removed"
  | "check_suppressed"
  | "verify_changed"
  | "oversight_changed"
  | "conflict_marker";

/** Every kind of signal. */
export const SIGNAL_KINDS: readonly SignalKind[] = [
  "test_deleted",
  "test_skipped",
  "assertions_removed",
  "check_suppressed",
  "verify_changed",
  "oversight_changed",
  "conflict_marker",
];

/** A fact about a change that plain code found, with no model. */
export interface Signal {
  /** What happened. */
  kind: SignalKind;
  /** The file, from the root of the work tree. */
  path: string;
  /** From 1: in the new file, or in the old one for something that was removed. */
  line: number;
  /** A few words for a person. They may hold a test's name, so treat them as untrusted text. */
  detail: string;
}
