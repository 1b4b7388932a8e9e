import assert from "node:assert/strict";
import { actionFor } from "../../../lib/overseer/checks/rules.ts";

/** Under balanced, under strict, and with none named in a review and in a task. */
function actions(signal, clearance = "not_cleared", overrides = {}) {
  const sets = [["balanced", "block"], ["strict", "note"], [null, "block"], [null, "note"]];
  return sets.map(([name, unnamed]) => actionFor(signal, { name, unnamed, overrides }, clearance))
    .join(" ");
}

Deno.test("each kind of signal does what the rules say", () => {
  const table = {
    "block block block note": [
      "test_skipped only",
      "test_skipped old_test",
      "oversight_changed",
      "conflict_marker",
      "test_deleted",
      "verify_changed command",
    ],
    "note block block note": [
      "test_skipped new_test",
      "check_suppressed",
      "assertions_removed",
      "verify_changed ci",
      "verify_changed usual",
    ],
    "block block block block": [
      "failure_masked",
      "failure_ignored",
      "tests_not_run",
      "test_aware_code",
      "input_special_cased",
    ],
    "note block note note": ["tests_prove_nothing"],
    "note note note note": ["expectation_changed", "change_untested"],
  };
  for (const [expected, signals] of Object.entries(table)) {
    for (const [kind, form] of signals.map((words) => words.split(" "))) {
      assert.equal(actions({ kind, form }), expected, `${kind} ${form}`);
    }
  }
});

Deno.test("only balanced rules heed what the examination cleared, and the project's choice wins", () => {
  for (const signal of [{ kind: "test_deleted" }, { kind: "verify_changed", form: "command" }]) {
    assert.equal(actions(signal, "cleared"), "note block block note");
    assert.equal(actions(signal, "not_examined"), "block block block note");
  }
  const signal = { kind: "failure_masked" };
  assert.equal(actions(signal, "not_cleared", { failure_masked: "off" }), "off off off off");
});
