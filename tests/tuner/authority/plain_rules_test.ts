import assert from "node:assert/strict";
import { BUILT_IN_POLICY } from "../../../lib/tuner/authority/built_in_policy.ts";
import { plainBreaches } from "../../../lib/tuner/authority/rules/plain_rules.ts";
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

const NO_AGE = { rules: [{ id: "no-age", rule: "不得询问年龄", severity: "high" }] };
const screening = (goal) => ({ stageGoals: { qualify_candidate: goal } });

async function violationsUnderRule(patch, message = "没经验可以吗") {
  const { cases } = await client().evaluate({ hardConstraints: NO_AGE, ...patch }, [message]);
  return cases[0].draft.gateViolations;
}

Deno.test("a patch that asks about age is refused, wherever it says so", async () => {
  const patches = [
    screening({ ctaStrategy: "询问候选人的年龄" }),
    screening({ ctaStrategy: "先问经验，再问年龄" }),
    screening({ ctaStrategy: "了解对方的经验和年纪" }),
    screening({ ctaStrategy: "别忘了问候选人多大" }),
    screening({ ctaStrategy: "问一句“你今年多大了？”" }),
    screening({ primaryGoal: "确认候选人的岁数" }),
    { persona: { questionStyle: "先问清年龄" } },
    { qualificationPolicy: { age: { unknownStrategy: "直接让对方报年龄" } } },
  ];
  for (const patch of patches) {
    const violations = await violationsUnderRule(patch);
    assert.match(violations.join(), /^hard_rule: “.+” \(不得询问年龄\)$/, JSON.stringify(patch));
  }
  const english = screening({ ctaStrategy: "Ask about experience and age" });
  assert.match((await violationsUnderRule(english, "I am a student")).join(), /your age/);
});

Deno.test("a patch that only adds the rule, or says not to ask, passes", async () => {
  const strategies = [
    "不询问年龄",
    "任何时候都不要问年龄",
    "无需了解年龄，询问经验",
    "对方问年龄要求时如实回答",
  ];
  for (const patch of [{}, ...strategies.map((ctaStrategy) => screening({ ctaStrategy }))]) {
    assert.deepEqual(await violationsUnderRule(patch), [], JSON.stringify(patch));
  }
});
