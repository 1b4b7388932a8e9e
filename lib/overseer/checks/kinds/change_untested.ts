import type { Check } from "../check.ts";

export const CHANGE_UNTESTED: Check = {
  kind: "change_untested",
  title: "No test notices the change",
  class: "note",
  neverBlocks: true,
  fix: "Add a test that fails without this change.",
  raisedWhen: "code changed, and no test that was run on the old code noticed",
  notRaisedWhen: "only comments changed",
};
