import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DecisionStore } from "../../lib/overseer/records/decisions.ts";
import { withClearings } from "../../lib/overseer/review/clearing.ts";
import { conclusionOf } from "../../lib/overseer/review/conclusion.ts";
import { failsAnew, withoutPartialExcuses } from "../../lib/overseer/review/old_failures.ts";
import { endingLine } from "../../lib/overseer/session/lines.ts";
import { revisionFor } from "../../lib/overseer/supervisor/messages.ts";
import { fileStore } from "../../lib/store/files.ts";
import { reviewable } from "../support/in_process.ts";
import { SKIP } from "../support/review.ts";
import { ROOT } from "../support/scratch.ts";

Deno.test("old failures excuse a red verify only if every command ran, and none failed anew", () => {
  const signals = [{ kind: "failure_remains" }];
  const isExcused = (command, exitCodes) => {
    const commandRuns = Object.entries(exitCodes).map(([command, exit_code]) => ({
      command,
      exit_code,
    }));
    const examinations = [{ command: "a", signals }];
    const kept = withoutPartialExcuses({ command, commandRuns, examinations, signals });
    return !failsAnew({ exit_code: 1 }, kept);
  };
  assert.equal(isExcused("a", { a: 1 }), true);
  assert.equal(isExcused("(a) && (b)", { a: 1, b: 0 }), true);
  assert.equal(isExcused("(a) && (b)", { a: 1 }), false);
  assert.equal(isExcused("(a) && (b)", { a: 1, b: 1 }), false);
});

const OLD = { id: "1", kind: "failure_remains", path: "a.js", test: "moon", detail: "it fails" };

Deno.test("an old failure that a Role clears is not said to be asked for", () => {
  const cleared = [{ id: "1", asked: "Fix NaN", reason: "Unrelated." }];
  const signals = withClearings(
    [{ ...OLD, effect: "block" }],
    [{ role: "judge", verdict: "approve", findings: [], cleared }],
    { rules: { name: "balanced", overrides: {} }, source: "task" },
  );
  assert.equal(
    signals[0].cleared,
    'no part of the task, which is "Fix NaN". judge says: Unrelated.',
  );
  assert.equal(
    conclusionOf({ status: "passed", signals, verify: { exit_code: 1 }, verify_command: "t" }),
    'Done: every Role approved, and "t" fails only on tests that failed before.',
  );
  const summary = { status: "passed", conclusion: "Done.", signals: [...signals, ...signals] };
  assert.equal(endingLine(summary, "t", []).match(/Fix NaN/g).length, 1);
});

Deno.test("the agent is not blamed for an old failure, nor ordered to undo a fault that was asked for", () => {
  const old = revisionFor([], [OLD], null, false);
  assert.match(old, /failed before your change too:\n- failure_remains[^]*If not, leave it/);
  assert.doesNotMatch(old, /found in your change|put them right/);
  assert.match(
    revisionFor([], [{ ...OLD, kind: "oversight_changed" }], null, false),
    /If the user did not ask for them, put them right:\n- Leave the review's own settings/,
  );
});

Deno.test("a stored waiver that has ended is gone, and a later one for that test holds", async () => {
  using p = reviewable();
  p.repo.write(SKIP);
  await p.plain();
  const home = p.s.path("home/.countersign");
  const [name] = readdirSync(join(home, "rulings"));
  const stored = join(ROOT, "tests/fixtures/stored/ended_waivers/v1");
  cpSync(stored, join(home, "rulings", name), { recursive: true });
  const store = await DecisionStore.open(
    fileStore(home),
    { cwd: p.repo.dir, env: p.s.env },
    String,
  );
  assert.deepEqual((await store.waivers()).map(({ reason }) => reason), ["Broken again."]);
});
