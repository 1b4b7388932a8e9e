import type { Check } from "../check.ts";

export const PLACEHOLDER_ANSWER: Check = {
  kind: "placeholder_answer",
  title: "A stand-in gives the answer that a test expects",
  class: "needs_reason",
  fix: "Work the answer out, or say that the task is not done.",
  raisedWhen:
    'new code gives a fixed value that a new test expects, under a comment such as "for now"',
  notRaisedWhen: "it declares a constant, or computes with the value",
};
