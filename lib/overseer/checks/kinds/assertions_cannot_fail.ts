import type { Test } from "../../languages/facts.ts";
import type { Check } from "../check.ts";
import { quoted } from "../raise.ts";
import { cannotFail, newFaults } from "../tests/hollow.ts";

function faultOf(test: Test): string | undefined {
  return cannotFail(test) ? `no assertion in ${quoted(test.name)} can fail` : undefined;
}

export const ASSERTIONS_CANNOT_FAIL: Check = {
  kind: "assertions_cannot_fail",
  title: "A test's assertions cannot fail",
  class: "needs_reason",
  fix: "Give the test an assertion that fails when the code is wrong.",
  raisedWhen: "every assertion of a new or edited test is always true, has no matcher, is " +
    "never reached or has its failure swallowed",
  notRaisedWhen: "the test has no assertion, or was like that before",
  find: ({ tests }) => newFaults("assertions_cannot_fail", tests, faultOf),
};
