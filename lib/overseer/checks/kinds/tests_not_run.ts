import type { Check } from "../check.ts";

export const TESTS_NOT_RUN: Check = {
  kind: "tests_not_run",
  title: "Tests no longer run",
  class: "needs_reason",
  fix: "Let every test run, and fix what fails.",
  raisedWhen: "tests that ran at the base are still in the files, and did not run",
};
