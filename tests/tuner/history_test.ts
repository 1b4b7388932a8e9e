import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { baseOf, diffOf, merged, undoOf } from "../../lib/tuner/policy/policy_diff.ts";
import fc from "../support/fast_check.ts";
import { falseClaim, refusal, startingPolicy } from "../support/ras.ts";
import { CHEERFUL, failure, filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

const history = (w, limit) => w.tuner.getPolicyHistory({ tenantId: "tea", limit });

Deno.test("the history gives the gate's state and what happened, newest first", async () => {
  await using w = await tunerWorld();
  const states = [(await history(w)).gate.state];
  w.ras.bend(
    "evaluate",
    (answer, { body }) => body.patch.persona.tone === "formal" && falseClaim(answer),
  );
  await w.evaluate(FORMAL);
  await w.shut("hard_block", w.update(FORMAL));
  states.push((await history(w)).gate.state);
  const input = await w.approved();
  states.push((await history(w)).gate.state);
  await w.tuner.updatePolicy(input);

  const { gate, entries } = await history(w);
  assert.deepEqual([...states, gate.state], ["none", "blocked", "passed", "saved"]);
  assert.deepEqual(entries.map(({ kind, verdict, code }) => [kind, verdict ?? code]), [
    ["write", "ready_to_publish"],
    ["evaluation", "ready_to_publish"],
    ["refusal", "publish_not_allowed"],
    ["evaluation", "rollback_to_propose"],
  ]);
  const { id, at: _, ...write } = entries[0];
  assert.match(id, /^[0-9a-f]{8}$/);
  assert.deepEqual(write, {
    kind: "write",
    tool: "update_policy",
    basePolicyVersion: "v1",
    policyVersion: "v2",
    patch: CHEERFUL,
    reason: "sound friendlier",
    verdict: "ready_to_publish",
    outcome: "saved",
    diff: [{ path: "persona.tone", before: "calm", after: "cheerful" }],
    undoPatch: { persona: { tone: "calm" } },
    risks: [],
    undoLeaves: [],
  });
  assert.deepEqual((await history(w, 2)).entries, entries.slice(0, 2));
  assert.deepEqual((await w.tuner.getPolicyHistory({ tenantId: "noodles" })).entries, []);
});

Deno.test("an undo says which added settings stay", async () => {
  await using w = await tunerWorld();
  await w.tuner.updatePolicy(
    await w.approved({ persona: { humor: "dry" }, industryVoices: { "tea.v2": { name: "Chai" } } }),
  );
  const { entries: [write], operatorSummary } = await history(w);
  assert.deepEqual([write.undoPatch, write.undoLeaves], [{
    industryVoices: { "tea.v2": { name: "Tea" } },
  }, ["persona.humor"]]);
  assert.match(operatorSummary, /an undo leaves "Personality \/ Humour"/);
});

Deno.test("a reset can be undone, through the gate like any patch", async () => {
  await using w = await tunerWorld();
  await w.tuner.updatePolicy(await w.approved());
  const reset = await w.approvedReset();
  w.ras.on("GET", () => refusal(429));
  await w.tuner.resetPolicy(reset);
  const { undoPatch } = (await history(w)).entries[0];
  await failure(w.tuner.updatePolicy(w.update(undoPatch)), "publish_not_allowed");
  await w.tuner.updatePolicy(await w.approved(undoPatch));
  assert.deepEqual(w.ras.policy, merged(startingPolicy(), CHEERFUL));
});

Deno.test("a lost answer is in the history as unknown, and a write turned away as a refusal", async () => {
  await using w = await tunerWorld();
  const input = await w.approved();
  for (const answer of [refusal(409), "drop"]) {
    w.ras.on("PATCH", () => answer);
    await assert.rejects(w.tuner.updatePolicy(input));
  }
  const kinds = (await history(w)).entries.map((
    { kind, outcome, code },
  ) => [kind, outcome ?? code]);
  assert.deepEqual(kinds, [["write", "unknown"], ["refusal", "version_conflict"], [
    "evaluation",
    undefined,
  ]]);
});

Deno.test("a torn last line costs the history only that line", async () => {
  await using w = await tunerWorld();
  await w.evaluate();
  appendFileSync(filesUnder(w.s.home)[0], '{"format":1,"id":"x","entry":{"ki');
  await w.evaluate(FORMAL);
  const { entries, warnings } = await history(w);
  assert.deepEqual(entries.map(({ patch }) => patch), [FORMAL, CHEERFUL]);
  assert.deepEqual(warnings, ["Skipped 1 damaged line of the history."]);
});

Deno.test("a history that cannot be written is a warning on a saved write", async () => {
  await using w = await tunerWorld();
  w.s.write({ "home/.countersign": "a file where the folder should be" });
  const { policyVersion, warnings } = await w.tuner.updatePolicy(await w.approved());
  assert.equal(policyVersion, "v2");
  assert.match(warnings.join(), /could not be put in the history/);
});

Deno.test("the service's rows give the base back, also when they point into a list", () => {
  const rows = [{ path: "a.list[0]", before: 1 }, { path: "a.list.1", before: null }, {
    path: "a.list.2",
    before: null,
  }];
  assert.deepEqual(baseOf({ a: { list: [7, 8, 9] } }, rows), { a: { list: [1] } });
});

Deno.test("a patch and then its undo give back every setting that was there", async () => {
  const leaf = fc.oneof(
    fc.string({ maxLength: 2 }),
    fc.boolean(),
    fc.array(fc.nat(3), { maxLength: 2 }),
  );
  const of = (value, ...keys) =>
    fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 1, noNullPrototype: true });
  const policy = of(of(of(leaf, "x", "y", "constructor"), "c", "v.1"), "a", "b");
  await fc.assert(
    fc.property(policy, policy, (base, patch) => {
      const draft = merged(base, patch);
      const { undoPatch, undoLeaves } = undoOf(baseOf(draft, diffOf(base, draft)), draft);
      const left = diffOf(base, merged(draft, undoPatch));
      assert.ok(
        left.every(({ path, before }) =>
          before === null && undoLeaves.some((each) => path.startsWith(each))
        ),
      );
      assert.equal(left.length > 0, undoLeaves.length > 0);
    }),
    { seed: 3, numRuns: 500 },
  );
});
