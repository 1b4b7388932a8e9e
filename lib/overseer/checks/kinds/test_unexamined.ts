import type { Check } from "../check.ts";

export const TEST_UNEXAMINED: Check = {
  kind: "test_unexamined",
  title: "An edited test could not be run as it was",
  class: "needs_reason",
  fix: "Put the test back as it was, or say why it had to change.",
  raisedWhen: "an old test, or a helper or setting behind it, was edited or removed, and the " +
    "examination could not run it as it was",
};
