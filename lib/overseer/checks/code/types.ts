// What the search for special cases reads out of code.
import type { Facts } from "../../languages/facts.ts";
import type { Literal } from "../../languages/source/literals.ts";
import type { Node } from "../../languages/source/source.ts";

/** A value that code picks out. */
export interface Key extends Literal {
  /** What is compared with it, as written. For a `case` or a table, the text that opens it. */
  subject: string;
  /** `entry` is one of a list of cases. `condition` stands by itself. */
  form: "condition" | "entry";
  /** The comparison, call or entry that picks it out. */
  picker: Node;
  /** The tuple or array that it is compared as a part of. */
  tuple?: Node;
  /** Where it is picked out, if that is by a name that it or its list was given. */
  usedAt?: number;
}

/** One or more keys that must all fit, and the values that the code then gives. */
export interface Branch {
  file: Facts;
  keys: Key[];
  answers: Literal[];
  /** The name of the function that it is in. */
  owner: string | undefined;
  /** Whether its keys are picked out by a name, or by `!=`. Honest code does both more often. */
  isIndirect: boolean;
  /** The same for the branches that choose among the values of one subject. */
  family: string;
}
