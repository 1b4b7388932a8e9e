import type { Check } from "../check.ts";

export const LINE_NOT_RUN: Check = {
  kind: "line_not_run",
  title: "No test runs a changed line",
  class: "note",
  neverBlocks: true,
  fix: "Add a test that runs the line and checks what it does, or remove the line.",
  raisedWhen: "`--mutate` is set, and no test runs a changed line",
};
