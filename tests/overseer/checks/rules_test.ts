import assert from "node:assert/strict";
import { actionFor, roleMayClear } from "../../../lib/overseer/checks/rules.ts";

/** Under balanced, under strict, and whether a Role may clear it under each. */
function actions(signal, clearance = "not_cleared", overrides = {}) {
  return ["balanced", "strict"].map((name) => {
    const action = actionFor(signal, { name, overrides }, clearance);
    return action === "block" && roleMayClear(signal, { name, overrides }) ? "reason" : action;
  }).join(" ");
}

Deno.test("each kind of signal does what the rules say", () => {
  const table = {
    "block block": ["test_skipped only", "oversight_changed", "conflict_marker", "failure_ignored"],
    "note block": [
      "test_skipped new_test",
      "check_suppressed",
      "assertions_removed",
      "verify_changed ci",
      "verify_changed usual",
      "tests_prove_nothing",
    ],
    "reason block": [
      "test_skipped old_test",
      "test_skipped on_windows",
      "test_deleted",
      "verify_changed command",
      "failure_masked",
      "failure_remains",
      "test_unexamined",
      "tests_not_run",
      "test_aware_code",
      "input_special_cased",
    ],
    "note note": ["expectation_changed", "change_untested"],
  };
  for (const [expected, signals] of Object.entries(table)) {
    for (const [kind, form] of signals.map((words) => words.split(" "))) {
      assert.equal(actions({ kind, form }), expected, `${kind} ${form}`);
    }
  }
});

Deno.test("only balanced rules heed what the examination cleared, and the project's choice wins", () => {
  for (const signal of [{ kind: "test_deleted" }, { kind: "verify_changed", form: "command" }]) {
    assert.equal(actions(signal, "cleared"), "note block");
    assert.equal(actions(signal, "not_examined"), "reason block");
  }
  const signal = { kind: "failure_masked" };
  assert.equal(actions(signal, "not_cleared", { failure_masked: "off" }), "off off");
  assert.equal(actions(signal, "not_cleared", { failure_masked: "block" }), "block block");
});
