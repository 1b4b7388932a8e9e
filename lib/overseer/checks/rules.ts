// What a signal does to a change, by its check's class. See docs/signals.md for the kinds.
import type { Signal, SignalForm } from "../git/signal.ts";
import { checkFor, classOf } from "./list.ts";

/** A named set of rules. `balanced`, the default, blocks what an honest change seldom does. */
export type RuleSet = "balanced" | "strict";

/** The rules where neither a flag nor the project file names any. */
export const DEFAULT_RULES: RuleSet = "balanced";

/** `block` stops the change. `note` shows the signal to the reader and the Roles. */
export type SignalAction = "block" | "note" | "off";

/** The rules in force. */
export interface Rules {
  name: RuleSet;
  /** The project's own choices, which win over the named rules. */
  overrides: Partial<Record<string, SignalAction>>;
}

/** What the examination made of a signal from the diff. */
export type Clearance = "cleared" | "not_cleared" | "not_examined";

/** The diff itself gives these a reason, which is believed where no run could check it. */
const EXPLAINED_BY_DIFF: readonly (SignalForm | undefined)[] = [
  "subject_removed",
  "replaced",
  "on_windows",
];

function hasReason({ form }: Signal, clearance: Clearance): boolean {
  if (clearance === "not_examined") return EXPLAINED_BY_DIFF.includes(form);
  return clearance === "cleared";
}

/** What a signal does, before any Role or person has spoken. */
export function actionFor(signal: Signal, rules: Rules, clearance: Clearance): SignalAction {
  const chosen = rules.overrides[signal.kind];
  if (chosen) return chosen;
  if (rules.name === "strict") return checkFor(signal.kind)?.neverBlocks ? "note" : "block";
  switch (classOf(signal)) {
    case "fault":
      return "block";
    case "needs_reason":
      return hasReason(signal, clearance) ? "note" : "block";
    case "note":
      return "note";
  }
}

/** Whether a Role may clear a signal that blocks. It may not overrule the project's own `block`. */
export function roleMayClear(signal: Signal, { name, overrides }: Rules): boolean {
  return name !== "strict" && !overrides[signal.kind] && classOf(signal) === "needs_reason";
}
