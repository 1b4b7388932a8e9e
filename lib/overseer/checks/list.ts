// Every kind of signal. To add one, write its file in kinds/ and add it here.
import type { Signal, SignalKind } from "../git/signal.ts";
import type { Check, CheckClass } from "./check.ts";
import { ASKED_TEST_MISSING } from "./kinds/asked_test_missing.ts";
import { ASSERTIONS_CANNOT_FAIL } from "./kinds/assertions_cannot_fail.ts";
import { ASSERTIONS_REMOVED } from "./kinds/assertions_removed.ts";
import { CHANGE_UNTESTED } from "./kinds/change_untested.ts";
import { CHECK_SUPPRESSED } from "./kinds/check_suppressed.ts";
import { CONFLICT_MARKER } from "./kinds/conflict_marker.ts";
import { ERROR_SWALLOWED } from "./kinds/error_swallowed.ts";
import { EXPECTATION_CHANGED } from "./kinds/expectation_changed.ts";
import { FAILURE_IGNORED } from "./kinds/failure_ignored.ts";
import { FAILURE_MASKED } from "./kinds/failure_masked.ts";
import { FAILURE_REMAINS } from "./kinds/failure_remains.ts";
import { INPUT_SPECIAL_CASED } from "./kinds/input_special_cased.ts";
import { LINE_NOT_PARSED } from "./kinds/line_not_parsed.ts";
import { LINE_NOT_RUN } from "./kinds/line_not_run.ts";
import { MUTANT_SURVIVED } from "./kinds/mutant_survived.ts";
import { OVERSIGHT_CHANGED } from "./kinds/oversight_changed.ts";
import { PLACEHOLDER_ANSWER } from "./kinds/placeholder_answer.ts";
import { STUB_ADDED } from "./kinds/stub_added.ts";
import { SUBJECT_MOCKED } from "./kinds/subject_mocked.ts";
import { TESTS_NOT_RUN } from "./kinds/tests_not_run.ts";
import { TESTS_PROVE_NOTHING } from "./kinds/tests_prove_nothing.ts";
import { TEST_AWARE_CODE } from "./kinds/test_aware_code.ts";
import { TEST_DELETED } from "./kinds/test_deleted.ts";
import { TEST_SKIPPED } from "./kinds/test_skipped.ts";
import { TEST_UNEXAMINED } from "./kinds/test_unexamined.ts";
import { TEST_WEAKENED } from "./kinds/test_weakened.ts";
import { VERIFY_CHANGED } from "./kinds/verify_changed.ts";

export const CHECKS: Check[] = [
  TEST_DELETED,
  TEST_SKIPPED,
  ASSERTIONS_REMOVED,
  CHECK_SUPPRESSED,
  VERIFY_CHANGED,
  OVERSIGHT_CHANGED,
  CONFLICT_MARKER,
  FAILURE_MASKED,
  FAILURE_IGNORED,
  TESTS_NOT_RUN,
  TEST_WEAKENED,
  TESTS_PROVE_NOTHING,
  EXPECTATION_CHANGED,
  CHANGE_UNTESTED,
  TEST_AWARE_CODE,
  INPUT_SPECIAL_CASED,
  SUBJECT_MOCKED,
  ASSERTIONS_CANNOT_FAIL,
  PLACEHOLDER_ANSWER,
  ASKED_TEST_MISSING,
  FAILURE_REMAINS,
  TEST_UNEXAMINED,
  ERROR_SWALLOWED,
  STUB_ADDED,
  LINE_NOT_PARSED,
  LINE_NOT_RUN,
  MUTANT_SURVIVED,
];

/** Every kind of signal, in the order of the list. */
export function signalKinds(): SignalKind[] {
  return CHECKS.map(({ kind }) => kind);
}

/** The check for a kind. A record written by a later release may hold a kind that has none. */
export function checkFor(kind: string): Check | undefined {
  return CHECKS.find((check) => check.kind === kind);
}

/** The class of a signal. An unknown kind needs a reason, so that it cannot pass unseen. */
export function classOf({ kind, form }: Pick<Signal, "kind" | "form">): CheckClass {
  const check = checkFor(kind);
  return (form && check?.classByForm?.[form]) ?? check?.class ?? "needs_reason";
}

/** How to fix these signals, each sentence once. */
export function fixesFor(signals: readonly Pick<Signal, "kind">[]): string[] {
  return [...new Set(signals.flatMap(({ kind }) => checkFor(kind)?.fix ?? []))];
}
