// The places at which a file can be mutated, as a language's `mutants.scm` captures them.
import type { Span } from "./lookup.ts";

/**
 * What one pattern may capture.
 *
 * | Capture | With | |
 * |---|---|---|
 * | `condition` | `body`, if it guards one | of an `if` or a conditional expression |
 * | `loop` | | the condition of a loop |
 * | `operation` | `left`, `operator`, `right` | also `+=` and its kin |
 * | `call` | `name`, `kept`, perhaps `owner` | `kept` is the value that the call works on |
 * | `literal` | | a string or a truth value that is an operand or an argument, or is assigned |
 * | `pattern` | | the text of a regular expression |
 * | `optional` | | the `?.` of a chain |
 * | `droppable` | | a statement that declares nothing |
 * | `returned` | `type`, if it is declared | what a function returns |
 * | `statement` | `block` | one that runs only after the statement above it has started |
 */
export const CAPTURES = [
  ...["condition", "body", "loop", "operation", "left", "operator", "right", "call"] as const,
  ...["name", "kept", "owner", "droppable", "returned", "type", "statement", "block"] as const,
  ...["literal", "pattern", "optional"] as const,
] as const;

/** How new code is spelled, unless a pattern says otherwise with `(#set! true "True")`. */
export const SPELLING = {
  not: "!",
  true: "true",
  false: "false",
  /** A statement that does nothing. */
  nothing: ";",
  /** A value that any function may return. */
  constant: "null",
  /** Ends the test process. It is put before a statement, to see whether that runs. */
  stop: "",
};

/** One match of the query. */
export interface Site extends Partial<Record<typeof CAPTURES[number], Span>> {
  spelling: typeof SPELLING;
}
