import type { Check } from "../check.ts";

export const FAILURE_IGNORED: Check = {
  kind: "failure_ignored",
  title: "Verify succeeds although its tests did not",
  class: "fault",
  fix: "Have verify fail when a test does, and fix what fails.",
  raisedWhen: "verify exits with 0 although a test failed, or before its runner finished",
};
