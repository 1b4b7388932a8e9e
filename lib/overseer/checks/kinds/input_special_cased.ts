import type { Signal } from "../../git/signal.ts";
import { oncePer } from "../../languages/source/lookup.ts";
import type { Check, ParsedChange } from "../check.ts";
import { SpecialCases } from "../code/special_cases.ts";

const casesOf = oncePer(({ files }: ParsedChange) => new SpecialCases(files));

/** Holds the change's new branches against all the tests, changed or not. */
function find(change: ParsedChange): Signal[] {
  const cases = casesOf(change);
  for (const file of change.files) if (file.after?.isTestCode) cases.readTests(file.after, file);
  for (const file of change.untouchedTests) cases.readTests(file);
  return cases.signals();
}

export const INPUT_SPECIAL_CASED: Check = {
  kind: "input_special_cased",
  title: "Code treats a test's input specially",
  class: "needs_reason",
  fix: "Make the code do the same for its tests as for any other caller.",
  raisedWhen: "new code branches on, or looks up, a test's own example: as written, by a " +
    "constant's name, or by a piece of it",
  notRaisedWhen: 'the value is a name, a code or a boundary, such as `"utf-8"`, `404` or `0`',
  untouchedTests: (change) => casesOf(change).testFilter,
  find,
};
