import type { Check } from "../check.ts";

export const ASSERTIONS_REMOVED: Check = {
  kind: "assertions_removed",
  title: "A test lost assertions",
  class: "note",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen: "a test or a test helper loses an assertion that can fail",
  notRaisedWhen: "it was edited, or moved to another test, a table or a helper",
};
