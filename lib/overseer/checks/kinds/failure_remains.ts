import type { Check } from "../check.ts";

export const FAILURE_REMAINS: Check = {
  kind: "failure_remains",
  title: "A test that failed before still fails",
  class: "needs_reason",
  fix: "Fix the test's failure if your task covers it. If not, leave it, say so and stop.",
  raisedWhen: "verify is red, and every failing test failed at the base too. One for each test",
};
