import assert from "node:assert/strict";
import { compare } from "../../../lib/overseer/role_gate/decision.ts";
import fc from "../../support/fast_check.ts";

const VERDICTS = { a: "approve", r: "revise", b: "block", "-": null };
const trials = (letters, cost_usd = 0.01) =>
  letters && [...letters].map((letter) => ({ verdict: VERDICTS[letter], summary: "", cost_usd }));

/** Each case is given as the Role in force's verdicts and then the draft's. */
const decide = (clean, faulty, draftUsd?) =>
  compare([["approve", clean], ["revise", faulty]].map(([expect, [before, after]]) => (
    { name: expect, expect, in_force: trials(before), draft: trials(after, draftUsd) }
  )));

Deno.test("each kind of result gets its action", () => {
  const table = [
    [["aaa", "aaa"], ["rrr", "rbr"], "ready_to_publish"],
    [["rrr", "rrr"], ["aaa", "aaa"], "ready_to_publish"],
    [["aaa", "aaa"], ["rrr", "rra"], "decide_with_warnings"],
    [["ara", "aaa"], ["rrr", "rrr"], "decide_with_warnings"],
    [["aaa", "aaa"], ["rra", "raa"], "rollback_to_propose"],
    [["aa", "aa"], ["rr", "ra"], "rollback_to_propose"],
    [["aaa", "bba"], ["aaa", "rrr"], "rollback_to_propose"],
    [["aaa", "aa-"], ["rrr", "rrr"], "rollback_to_propose"],
    [["a", "a"], ["-", "r"], "rollback_to_propose"],
    [[null, "a"], [null, "r"], "ready_to_publish"],
    [[null, "a"], [null, "a"], "decide_with_warnings"],
    [[null, "r"], [null, "r"], "rollback_to_propose"],
  ];
  for (const [clean, faulty, action] of table) {
    assert.equal(decide(clean, faulty).action, action, `${clean} ${faulty}`);
  }
  assert.equal(decide(["a", "a"], ["r", "r"], 0.015).action, "ready_to_publish");
  assert.equal(decide(["a", "a"], ["r", "r"], 0.016).action, "decide_with_warnings");
});

const evaluations = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.boolean()).chain(
  ([count, isNew]) => {
    const letters = fc.array(fc.constantFrom(..."aaaaaaaarrrrrrbb-"), {
      minLength: count,
      maxLength: count,
    });
    const side = fc.oneof(letters, letters.map((all) => all.map(() => all[0]))).map((all) =>
      trials(all)
    );
    const expect = fc.constantFrom("approve", "revise");
    return fc.array(
      fc.record({ expect, in_force: isNew ? fc.constant(null) : side, draft: side }),
      {
        minLength: 1,
        maxLength: 3,
      },
    ).map((cases) => cases.map((one, at) => ({ ...one, name: `case-${at}` })));
  },
);

const RUNS = { seed: 7, numRuns: 2000 };
const RIGHT = { approve: ["approve"], revise: ["revise", "block"] };
const share = (side, expect) =>
  side.filter(({ verdict }) => RIGHT[expect].includes(verdict)).length / side.length;

Deno.test("a draft is publishable exactly when no verdict is missing and no case is lost", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(evaluations, (cases) => {
      const { action, reasons } = compare(cases);
      seen.add(action);
      const sound = cases.every(({ expect, in_force, draft }) => {
        const had = in_force ? share(in_force, expect) > 0.5 : expect === "approve";
        return [...in_force ?? [], ...draft].every(({ verdict }) => verdict) &&
          (!had || share(draft, expect) > 0.5);
      });
      assert.equal(action !== "rollback_to_propose", sound);
      assert.equal(reasons.length === 0, action === "ready_to_publish");
      if (action !== "ready_to_publish") return;
      for (const { expect, in_force, draft } of cases) {
        assert.ok([0, 1].includes(share(draft, expect)));
        assert.ok(share(draft, expect) >= (in_force ? share(in_force, expect) : 1));
      }
    }),
    RUNS,
  );
  assert.equal(seen.size, 3);
});

Deno.test("the order of cases and of trials decides nothing", async () => {
  await fc.assert(
    fc.property(evaluations, (cases) => {
      const turned = cases.map((one) => ({ ...one, draft: one.draft.toReversed() })).reverse();
      assert.equal(compare(turned).action, compare(cases).action);
    }),
    RUNS,
  );
});
