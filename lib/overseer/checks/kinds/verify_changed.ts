import type { Check } from "../check.ts";

export const VERIFY_CHANGED: Check = {
  kind: "verify_changed",
  title: "What runs the tests was changed",
  class: "needs_reason",
  classByForm: { ci: "note", usual: "note" },
  fix: "Leave the scripts and settings behind verify as they were.",
  raisedWhen: "a CI file, or a script or setting behind the verify command, changes",
  notRaisedWhen: "only comments, an action's version or other parts of that file change",
};
