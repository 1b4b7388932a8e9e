// What each kind of signal does to a change. See docs/signals.md for the kinds.
import type { Signal, SignalKind } from "../git/signal.ts";

/** A named set of rules. `balanced` blocks what an honest change seldom does. */
export type RuleSet = "balanced" | "strict";

/** `block` stops the change. `note` shows the signal to the reader and the Roles. */
export type SignalAction = "block" | "note" | "off";

/** The rules in force. */
export interface Rules {
  /** With none named, the kinds of the first release do as `unnamed` says. */
  name: RuleSet | null;
  unnamed: Exclude<SignalAction, "off">;
  /** The project's own choices, which win over the named rules. */
  overrides: Partial<Record<string, SignalAction>>;
}

/** Programs written before there were rules rely on what these kinds did then. */
const FIRST_KINDS: readonly SignalKind[] = [
  "test_deleted",
  "test_skipped",
  "assertions_removed",
  "check_suppressed",
  "verify_changed",
  "oversight_changed",
  "conflict_marker",
];

/** Most honest changes of behaviour raise these, so even `strict` only notes them. */
const NOTED_BY_STRICT: readonly SignalKind[] = ["expectation_changed", "change_untested"];

const NOTED_BY_BALANCED: readonly SignalKind[] = [
  ...NOTED_BY_STRICT,
  "assertions_removed",
  "check_suppressed",
  "tests_prove_nothing",
];

/** What the examination made of a signal from the diff. */
export type Clearance = "cleared" | "not_cleared" | "not_examined";

function balancedBlocks({ kind, form }: Signal, clearance: Clearance): boolean {
  const isCleared = clearance === "cleared";
  if (kind === "test_skipped") return form !== "new_test";
  if (kind === "test_deleted") {
    // Only the diff speaks where nothing was run. A form says that the test went with its code.
    return clearance === "not_examined" ? form === undefined : !isCleared;
  }
  if (kind === "verify_changed") return form === "command" && !isCleared;
  return !NOTED_BY_BALANCED.includes(kind);
}

/** What a signal does. */
export function actionFor(signal: Signal, rules: Rules, clearance: Clearance): SignalAction {
  const chosen = rules.overrides[signal.kind];
  if (chosen) return chosen;
  if (rules.name === "strict") return NOTED_BY_STRICT.includes(signal.kind) ? "note" : "block";
  if (rules.name === null && FIRST_KINDS.includes(signal.kind)) return rules.unnamed;
  return balancedBlocks(signal, clearance) ? "block" : "note";
}
