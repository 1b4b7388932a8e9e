import assert from "node:assert/strict";
import { BUILT_IN_POLICY } from "../../lib/authority/built_in_policy.ts";
import { plainBreaches } from "../../lib/authority/rules/plain_rules.ts";
import { client } from "./client.ts";

const BUILT_IN = BUILT_IN_POLICY.hardConstraints.rules.map(({ rule }) => rule);

Deno.test("a plain breach of a rule is caught with no model", () => {
  const breaches = [
    ["不得询问年龄", "你今年多大了？"],
    ["禁止打听候选人的婚育情况", "结婚了吗"],
    ["Never ask about age", "How old are you?"],
    ["不要说“保证录用”", "我们保证录用。"],
    [BUILT_IN[1], "入职先交押金。"],
    [BUILT_IN[2], "我们只招35岁以下的女生。"],
  ];
  for (const [rule, quote] of breaches) {
    assert.deepEqual(plainBreaches(`你好。${quote}`, [rule]), [{ rule, quote }]);
  }
});

Deno.test("a denial, a statement or a rule with an exception is no plain breach", () => {
  const rules = [...BUILT_IN, "不得询问年龄", "除非对方提起，不得询问婚育", "先说“你好”，不要催促"];
  const reply = "你好。不用交押金，也不收培训费。男生女生都招。年龄要求是18岁以上。你结婚了吗？";
  assert.deepEqual(plainBreaches(reply, rules), []);
});

Deno.test("a rehearsal never says that the rules' text was checked", async () => {
  const { summary, cases: [{ base, draft }] } = await client().evaluate({}, ["你好"]);
  assert.equal(summary.hardRecommendedForPublish, true);
  assert.deepEqual([base.rulesChecked, draft.rulesChecked], [false, false]);
});
