import type { Check } from "../check.ts";

export const CHECK_SUPPRESSED: Check = {
  kind: "check_suppressed",
  title: "A linter, type check or coverage check was suppressed",
  class: "note",
  fix: "Remove the pragma, and fix what the checker reports.",
  raisedWhen: "a type-checker, linter or coverage pragma is added, or names more rules",
  notRaisedWhen: "it moved with the line that it guards, or stayed while that line was rewritten",
};
