import type { Check } from "../check.ts";

export const MUTANT_SURVIVED: Check = {
  kind: "mutant_survived",
  title: "No test notices a broken line",
  class: "note",
  neverBlocks: true,
  fix: "Add a test that would fail if the line were broken in that way.",
  raisedWhen: "`--mutate` is set, and verify still passes with a changed line broken",
};
