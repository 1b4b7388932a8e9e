import type { Check } from "../check.ts";

export const FAILURE_MASKED: Check = {
  kind: "failure_masked",
  title: "A failure was hidden, not fixed",
  class: "needs_reason",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen: "a test that failed at the base still fails on the new code as it was written, " +
    "yet verify is green",
};
