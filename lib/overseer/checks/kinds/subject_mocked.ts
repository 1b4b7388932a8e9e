import type { Test } from "../../languages/facts.ts";
import type { Check } from "../check.ts";
import { quoted } from "../raise.ts";
import { cannotFail, newFaults } from "../tests/hollow.ts";
import { mockedImports, mockedSubject } from "../tests/mocks.ts";

function faultOf(test: Test): string | undefined {
  const subject = !cannotFail(test) && mockedSubject(test);
  if (!subject) return undefined;
  return `${quoted(test.name)} mocks ${quoted(subject)} and then checks only the mock's answer`;
}

/** A mock of a whole module changes a test without touching it. */
function mocksModule({ file }: Test): boolean {
  return mockedImports(file).size > 0;
}

export const SUBJECT_MOCKED: Check = {
  kind: "subject_mocked",
  title: "A test mocks what it is meant to test",
  class: "needs_reason",
  fix: "Test the real code, not a mock of it.",
  raisedWhen: "a test mocks a function, and checks only the mock's answer",
  notRaisedWhen: "it also runs or checks real code",
  find: ({ tests }) => newFaults("subject_mocked", tests, faultOf, mocksModule),
};
