import type { Signal, SignalForm, SignalKind } from "../git/signal.ts";
import type { Facts, FileChange } from "../languages/facts.ts";
import type { TestChanges } from "./tests/pairs.ts";

/** A change, as detectors read it. They see all files at once, so what only moved raises nothing. */
export interface ParsedChange {
  files: readonly FileChange[];
  tests: TestChanges;
  /** The test files that the change does not touch, as far as a check asked for them. */
  untouchedTests: Facts[];
}

/** Which untouched test files a check must read. Parsing them all would take too long. */
export interface TestFilter {
  wantsPath(path: string): boolean;
  wantsText(text: string): boolean;
}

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
  /** The detector. A kind that comes from runs or from watched settings has none. */
  find?(change: ParsedChange): Signal[];
  untouchedTests?(change: ParsedChange): TestFilter | undefined;
}
