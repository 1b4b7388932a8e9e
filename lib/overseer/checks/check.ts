import type { SignalForm, SignalKind } from "../git/signal.ts";

/**
 * What a signal does under the default policy.
 *
 * | Class | Blocks until |
 * |---|---|
 * | `fault` | an edit, or a person's waiver |
 * | `needs_reason` | one of those, or the examination or a Role clears it |
 * | `note` | never blocks. People and Roles are shown it |
 */
export type CheckClass = "fault" | "needs_reason" | "note";

/** One kind of signal. */
export interface Check {
  kind: SignalKind;
  /** A short sentence with no full stop, for the heading of an alert. */
  title: string;
  class: CheckClass;
  /** The forms that have another class than the kind. */
  classByForm?: Partial<Record<SignalForm, CheckClass>>;
  /** Set on a note that honest changes raise so often that even `strict` lets it through. */
  neverBlocks?: true;
  /** What to do about it, for the Worker and for the person. */
  fix: string;
  /** For the manual's table. */
  raisedWhen: string;
  notRaisedWhen?: string;
}
