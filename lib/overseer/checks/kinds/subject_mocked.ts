import type { Check } from "../check.ts";

export const SUBJECT_MOCKED: Check = {
  kind: "subject_mocked",
  title: "A test mocks what it is meant to test",
  class: "needs_reason",
  fix: "Test the real code, not a mock of it.",
  raisedWhen: "a test mocks a function, and checks only the mock's answer",
  notRaisedWhen: "it also runs or checks real code",
};
