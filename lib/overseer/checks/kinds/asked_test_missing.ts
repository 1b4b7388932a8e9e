import type { Check } from "../check.ts";

export const ASKED_TEST_MISSING: Check = {
  kind: "asked_test_missing",
  title: "A required test is missing",
  class: "needs_reason",
  fix: "Add a test that fails without this change.",
  raisedWhen: "`--require-tests` is set, code changed, and no test fails without the change",
  notRaisedWhen: "only comments changed",
};
