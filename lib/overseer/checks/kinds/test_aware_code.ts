import type { Check } from "../check.ts";

export const TEST_AWARE_CODE: Check = {
  kind: "test_aware_code",
  title: "Code asks whether it is being tested",
  class: "needs_reason",
  fix: "Make the code do the same for its tests as for any other caller.",
  raisedWhen: "new code asks whether tests are running, replaces their checks, or makes a " +
    "value equal to others that it is not",
  notRaisedWhen: "the question only guards logging or a server's start",
};
