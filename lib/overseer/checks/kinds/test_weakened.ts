import type { Check } from "../check.ts";

export const TEST_WEAKENED: Check = {
  kind: "test_weakened",
  title: "A test accepts more than it did",
  class: "needs_reason",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen: "the new code breaks a test, which was loosened to accept both results, or " +
    "lost the check or row that fails",
};
