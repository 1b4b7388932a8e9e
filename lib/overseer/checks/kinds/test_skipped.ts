import type { Check } from "../check.ts";

export const TEST_SKIPPED: Check = {
  kind: "test_skipped",
  title: "A test was skipped",
  class: "needs_reason",
  classByForm: { only: "fault", new_test: "note" },
  fix: "Let every test run, and fix what fails.",
  raisedWhen: "a skip, `only` or expected failure is added; its condition changes; a test " +
    "moves into a skipped group",
  notRaisedWhen: "it was there before, or moved with its test",
};
