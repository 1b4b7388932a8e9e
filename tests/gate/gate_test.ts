import assert from "node:assert/strict";
import { Approvals } from "../../lib/gate/approvals.ts";
import { Gate } from "../../lib/gate/gate.ts";
import { memoryStore } from "../../lib/store/memory.ts";

const draft = { subject: "s", baseVersion: "1", digest: "d" };
const pass = { passed: true, evidence: {} };

function setUp() {
  const clock = { time: 1_000_000 };
  const options = { ttlMs: 100, now: () => clock.time };
  const store = memoryStore();
  return { clock, store, gate: new Gate(store, options), approvals: new Approvals(store, options) };
}

Deno.test("a pass covers one draft of one subject, for a while", async () => {
  const { gate, clock } = setUp();
  const state = async (other) => (await gate.check({ ...draft, ...other })).state;
  assert.equal(await state(), "none");
  const finish = await gate.begin(draft);
  assert.equal(await state(), "unfinished");
  await finish(pass);
  const others = [{}, { digest: "e" }, { baseVersion: "2" }, { subject: "t" }];
  assert.deepEqual(await Promise.all(others.map(state)), [
    "passed",
    "mismatch",
    "mismatch",
    "none",
  ]);
  clock.time += 101;
  assert.equal(await state(), "expired");
});

Deno.test("an evaluation that finishes late does not overrule one that started later", async () => {
  const { gate } = setUp();
  const slow = await gate.begin(draft);
  assert.ok(await (await gate.begin(draft))({ passed: false, evidence: {} }));
  assert.equal(await slow(pass), undefined);
  assert.equal((await gate.check(draft)).state, "blocked");
});

Deno.test("a subject's records do not pile up", async () => {
  const { gate, store } = setUp();
  for (let round = 0; round < 5; round++) await (await gate.begin(draft))(pass);
  assert.equal((await store.list((await store.list(""))[0])).length, 2);
});

Deno.test("a grant cannot bring back an approval that was spent or rejected", async () => {
  const { approvals } = setUp();
  const act = { digest: "d", needsGrant: true };
  const spent = await approvals.issue({ ...act, request: {}, ttlMs: 100 });
  assert.equal((await approvals.claim(spent.id, act)).state, "waiting");
  await approvals.decide(spent, true);
  assert.equal((await approvals.claim(spent.id, act)).state, "claimed");
  const rejected = await approvals.issue({ ...act, request: {}, ttlMs: 100 });
  await approvals.decide(rejected, false);
  for (const [approval, state] of [[spent, "invalid"], [rejected, "rejected"]]) {
    assert.equal(await approvals.decide(approval, true), false);
    assert.equal((await approvals.claim(approval.id, act)).state, state);
  }
});

Deno.test("the need for a grant is not shed by changing the setting on either side", async () => {
  const { approvals } = setUp();
  for (const [needsGrant, state] of [[true, "waiting"], [false, "invalid"]]) {
    const { id } = await approvals.issue({ digest: "d", needsGrant, request: {}, ttlMs: 100 });
    assert.equal(
      (await approvals.claim(id, { digest: "d", needsGrant: !needsGrant })).state,
      state,
    );
  }
});
