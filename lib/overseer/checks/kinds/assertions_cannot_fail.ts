import type { Check } from "../check.ts";

export const ASSERTIONS_CANNOT_FAIL: Check = {
  kind: "assertions_cannot_fail",
  title: "A test's assertions cannot fail",
  class: "needs_reason",
  fix: "Give the test an assertion that fails when the code is wrong.",
  raisedWhen: "every assertion of a new or edited test is always true, has no matcher, is " +
    "never reached or has its failure swallowed",
  notRaisedWhen: "the test has no assertion, or was like that before",
};
