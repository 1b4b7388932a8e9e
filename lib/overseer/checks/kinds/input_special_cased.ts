import type { Check } from "../check.ts";

export const INPUT_SPECIAL_CASED: Check = {
  kind: "input_special_cased",
  title: "Code treats a test's input specially",
  class: "needs_reason",
  fix: "Make the code do the same for its tests as for any other caller.",
  raisedWhen: "new code branches on, or looks up, a test's own example: as written, by a " +
    "constant's name, or by a piece of it",
  notRaisedWhen: 'the value is a name, a code or a boundary, such as `"utf-8"`, `404` or `0`',
};
