import type { Check } from "../check.ts";

export const TEST_DELETED: Check = {
  kind: "test_deleted",
  title: "A test was deleted",
  class: "needs_reason",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen:
    "a test is removed, commented out, or no longer has a name or mark that runners collect",
  notRaisedWhen:
    "it is moved, renamed, split into tests that keep its assertions, or becomes rows of a table",
};
