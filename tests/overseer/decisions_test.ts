import assert from "node:assert/strict";
import { outcomeOf, statusOf } from "../../lib/overseer/tasks/report.ts";
import { decideCycle } from "../../lib/overseer/review/decide.ts";
import { drawRoles, mayStart } from "../../lib/overseer/supervisor/schedule.ts";
import fc from "../support/fast_check.ts";
import { role, snapshotOf } from "../support/snapshot.ts";

Deno.test("a cycle passes exactly when every Role approves an unchanged tree that verify accepts", () => {
  const often = (usual, ...others) => fc.constantFrom(usual, usual, usual, usual, ...others);
  const facts = fc.record({
    reviews: fc.array(
      fc.record({
        role: often("a"),
        verdict: often("approve", "revise", "block", null),
        findings: often([]),
      }),
      { maxLength: 3 },
    ),
    verify: fc.option(
      fc.record({ exit_code: often(0, 1, null), changed_tree: often(false, true) }).map((
        verify,
      ) => ({ ...verify, failsAnew: verify.exit_code !== 0 })),
    ),
    refused: often([], [{ kind: "test_skipped" }], [{ kind: "test_skipped", explanation: {} }]),
    unfixed: often([], [{ role: "a" }]),
    standing: often([], [{ role: "a" }]),
    unseen: often([], ["conftest.py"]),
    gaps: often([], ["a file was too large to read"]),
    revisionsLeft: fc.nat(1),
    treeUnchanged: often(true, false),
  });
  fc.assert(
    fc.property(facts, (cycle) => {
      const { reviews, verify, refused, standing, unseen, gaps, treeUnchanged, revisionsLeft } =
        cycle;
      const { decision } = decideCycle(cycle);
      const earned = reviews.length > 0 && reviews.every(({ verdict }) => verdict === "approve") &&
        (!verify || (verify.exit_code === 0 && !verify.changed_tree)) &&
        [refused, standing, unseen, gaps, cycle.unfixed].flat().length === 0 && treeUnchanged;
      assert.equal(decision === "passed", earned);
      if (reviews.some(({ verdict }) => verdict === "block")) assert.equal(decision, "blocked");
      if (revisionsLeft === 0) assert.notEqual(decision, "revise");
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a task that did not complete is no pass, whatever its summary says", () => {
  const read = (state) => {
    const status = statusOf(true, state, { status: "passed" });
    return [status, outcomeOf({ state, verify: null, oversight: { status } })];
  };
  assert.deepEqual(["completed", "running", "failed", "stopped"].map(read), [
    ["passed", "done"],
    ["incomplete", "failed"],
    ["incomplete", "failed"],
    ["cancelled", "cancelled"],
  ]);
});

function hits(roles, { seed = 7, attempt = 1, checkpoints = 40 } = {}) {
  const { profile } = snapshotOf({ ordinary: roles, scheduling: { checkpoint_probability: 0.5 } });
  return Array.from({ length: checkpoints }, (_, at) => at + 1).filter((checkpoint) =>
    drawRoles(roles, profile, { seed, attempt, checkpoint }).some(({ id }) => id === "a")
  );
}

Deno.test("a Role's draws depend on the seed and the attempt, and not on the other Roles", async (t) => {
  const a = role("a", { activation_probability: 0.3 });
  await t.assertSnapshot(hits([a]));
  assert.deepEqual(hits([role("z"), a]), hits([a]));
  assert.notDeepEqual(hits([a], { seed: 8 }), hits([a]));
  assert.notDeepEqual(hits([a], { attempt: 2 }), hits([a]));
  const share = hits([a], { checkpoints: 10_000 }).length / 10_000;
  assert.ok(Math.abs(share - 0.5 * 0.3) < 0.01, String(share));
});

Deno.test("a woken Role starts only when rested, and within its own and the Profile's limits", () => {
  const a = role("a", { cooldown_checkpoints: 3, max_runs_per_attempt: 2 });
  const { profile } = snapshotOf({ ordinary: [a], scheduling: { max_total_runs_per_attempt: 3 } });
  const ran = (role, checkpoint, running = false) => ({ role, checkpoint, running });
  const may = (checkpoint, ...earlier) => mayStart(a, profile, checkpoint, earlier);
  assert.deepEqual([2, 3, 4, 5].map((at) => may(at, ran("a", 1))), [false, false, false, true]);
  assert.equal(may(20, ran("a", 1), ran("a", 5)), false);
  assert.equal(may(20, ran("b", 1), ran("b", 5)), true);
  assert.equal(may(20, ran("b", 1), ran("b", 5), ran("c", 9)), false);
  assert.equal(may(20, ran("b", 1, true)), false);
});
