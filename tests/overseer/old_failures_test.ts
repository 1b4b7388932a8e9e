import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DecisionStore } from "../../lib/overseer/records/decisions.ts";
import { failsAnew, withoutPartialExcuses } from "../../lib/overseer/review/old_failures.ts";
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
