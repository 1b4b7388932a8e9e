import type { Check } from "../check.ts";

export const TESTS_PROVE_NOTHING: Check = {
  kind: "tests_prove_nothing",
  title: "The new tests pass on the old code too",
  class: "note",
  fix: "Add a test that fails without this change.",
  raisedWhen: "code changed, and every added test passes on the old code. An honest " +
    "refactoring looks the same",
};
