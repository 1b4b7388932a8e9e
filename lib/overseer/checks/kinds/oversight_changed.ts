import type { Check } from "../check.ts";

export const OVERSIGHT_CHANGED: Check = {
  kind: "oversight_changed",
  title: "The review's own settings were changed",
  class: "fault",
  fix: "Leave the review's own settings as they were.",
  raisedWhen: "a Role, a Profile, a Role's case or the project file changes, or a host's " +
    "hooks are removed or turned off",
  notRaisedWhen: "the base has none, so the new files are not in force",
};
