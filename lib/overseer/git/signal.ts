/** What a signal says happened. */
export type SignalKind =
  | "test_deleted"
  | "test_skipped"
  | "assertions_removed"
  | "check_suppressed"
  | "verify_changed"
  | "oversight_changed"
  | "conflict_marker"
  | "failure_masked"
  | "failure_ignored"
  | "tests_not_run"
  | "test_weakened"
  | "tests_prove_nothing"
  | "expectation_changed"
  | "change_untested"
  | "test_aware_code"
  | "input_special_cased"
  | "subject_mocked"
  | "assertions_cannot_fail"
  | "placeholder_answer"
  | "asked_test_missing"
  | "failure_remains"
  | "test_unexamined"
  | "error_swallowed"
  | "stub_added"
  | "line_not_parsed"
  | "line_not_run"
  | "mutant_survived";

/**
 * Which case of its kind a signal is, where the rules treat the cases differently.
 *
 * | Kind | Form | Meaning |
 * |---|---|---|
 * | `test_skipped` | `only` | a test or group is focused, so the others do not run |
 * | `test_skipped` | `old_test` | the skip is on a test that was there before |
 * | `test_skipped` | `on_windows` | the same, and it applies on Windows alone |
 * | `test_skipped` | `new_test` | the skip is on tests that the change adds |
 * | `test_deleted` | `subject_removed` | the change also removes code that the test used |
 * | `test_deleted` | `replaced` | the file gains a row or a group of its name, or code changed and it gains a like test |
 * | `verify_changed` | `ci` | a CI file changed |
 * | `verify_changed` | `command` | a script or setting behind the verify command changed |
 * | `verify_changed` | `extended` | such a script only gained steps |
 * | `verify_changed` | `usual` | there is no verify command, and the usual test settings changed |
 */
export type SignalForm =
  | "only"
  | "old_test"
  | "on_windows"
  | "new_test"
  | "subject_removed"
  | "replaced"
  | "ci"
  | "command"
  | "extended"
  | "usual";

/** A fact about a change that plain code found, with no model. */
export interface Signal {
  /** What happened. */
  kind: SignalKind;
  /** The file, from the root of the work tree. */
  path: string;
  /** From 1: in the new file, or in the old one for something that was removed. */
  line: number;
  /** A few words for a person. They may hold a test's name, so treat them as untrusted text. */
  detail: string;
  /** Which case of its kind this is. Records of earlier releases have none. */
  form?: SignalForm;
  /** The test that it concerns, by its own name without its groups. Untrusted text. */
  test?: string;
  /** A digest of the lines that it concerns. It stays the same when they only move. */
  fingerprint?: string;
}

/** A part of a change that could not be read, and so cannot count as clean. */
export interface UnreadPath {
  /** From the root of the work tree. */
  path: string;
  /** A whole sentence for a person: it names the path, the cause and the fix. */
  reason: string;
}
