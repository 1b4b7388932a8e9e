import type { Check } from "../check.ts";

export const EXPECTATION_CHANGED: Check = {
  kind: "expectation_changed",
  title: "A test expects something else than it did",
  class: "note",
  neverBlocks: true,
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen:
    "the new code breaks a test, which was rewritten or removed. The old and new values are shown",
};
