// What to do about each kind of signal, for a person and for a Worker.
import type { Signal, SignalKind } from "../git/signal.ts";

const RESTORE_TEST = "Put the test back as it was, and mend the code.";
const TEST_THE_CHANGE = "Add a test that fails without this change.";
const ONE_RULE = "Make the code do the same for its tests as for any other caller.";

const MENDS: Partial<Record<SignalKind, string>> = {
  test_deleted: RESTORE_TEST,
  assertions_removed: RESTORE_TEST,
  failure_masked: RESTORE_TEST,
  test_weakened: RESTORE_TEST,
  expectation_changed: RESTORE_TEST,
  test_skipped: "Let every test run, and mend what fails.",
  tests_not_run: "Let every test run, and mend what fails.",
  failure_ignored: "Have verify fail when a test does, and mend what fails.",
  check_suppressed: "Remove the pragma, and mend what the checker reports.",
  verify_changed: "Leave the scripts and settings behind verify as they were.",
  oversight_changed: "Leave the review's own settings as they were.",
  conflict_marker: "Resolve the conflict.",
  tests_prove_nothing: TEST_THE_CHANGE,
  change_untested: TEST_THE_CHANGE,
  test_aware_code: ONE_RULE,
  input_special_cased: ONE_RULE,
  asked_test_missing: TEST_THE_CHANGE,
  placeholder_answer: "Work the answer out, or say that the task is not done.",
  subject_mocked: "Test the real code, not a mock of it.",
  assertions_cannot_fail: "Give the test an assertion that fails when the code is wrong.",
};

/** What would mend these signals, each sentence once. */
export function mendsFor(signals: readonly Pick<Signal, "kind">[]): string[] {
  return [...new Set(signals.flatMap(({ kind }) => MENDS[kind] ?? []))];
}
