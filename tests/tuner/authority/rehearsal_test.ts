import assert from "node:assert/strict";
import { STAGES } from "../../../lib/tuner/policy/stages.ts";
import { client, ENGLISH } from "./client.ts";

const QUESTIONS = {
  zh: [
    "你好",
    "工资多少？",
    "门店在哪里？",
    "几点上班？",
    "什么时候可以面试？",
    "加个微信吧",
    "没有经验可以吗",
    "哪天入职",
  ],
  en: [
    "Hello",
    "What is the pay?",
    "Where is the shop?",
    "What are the hours?",
    "Can I have an interview?",
    "Are you on WeChat?",
    "I have no experience",
    "When can I start?",
  ],
};
const strategy = (ctaStrategy, stage = "job_consultation") => ({
  stageGoals: { [stage]: { ctaStrategy } },
});
const voice = (settings) => ({ industryVoices: { default: settings } });

Deno.test("the demo policy answers ordinary questions at every stage, and passes", async (t) => {
  for (const questions of Object.values(QUESTIONS)) {
    const { summary, cases } = await client().evaluate({}, questions);
    assert.equal(summary.recommendedForPublish, true);
    assert.deepEqual(new Set(cases.map(({ draft }) => draft.stage)), new Set(STAGES));
    await t.assertSnapshot(
      cases.map(({ draft }, at) => `${questions[at]} -> ${draft.suggestedReply}`).join("\n"),
    );
  }
});

Deno.test("a rehearsal says that it is one, and reports no judge", async () => {
  const authority = client({ env: ENGLISH });
  const evaluation = await authority.evaluate({ persona: { length: "short" } }, ["Hello"]);
  for (const answer of [evaluation, await authority.preview({}, "Hello")]) {
    assert.equal(answer.rehearsal, true);
    assert.equal(answer.warnings.length, 1);
    assert.match(answer.warnings[0], /rehearsal.*judge did not run/);
  }
  assert.equal("judge" in evaluation.cases[0], false);
  assert.equal(evaluation.summary.judgeRecommendedForPublish, true);
  assert.match((await client().preview({}, "你好")).warnings[0], /演练/);
});

Deno.test("a change of persona, strategy or voice shows in the reply, and passes", async (t) => {
  const patches = [
    ...["热情亲切", "正式、专业", "不要太正式，活泼一点", "warm and friendly", "像邻家姐姐"].map((
      tone,
    ) => ({ persona: { tone } })),
    { persona: { length: "short" } },
    { persona: { length: "long" } },
    { persona: { addressStyle: "称呼“同学”，用“您”" } },
    { persona: { humor: "适当幽默" } },
    { persona: { professionalIdentity: "店长" } },
    strategy("回答后邀请候选人到店面试"),
    strategy("先回答问题，结尾问“要不要先来店里看看？”"),
    strategy("告诉候选人我们有带薪培训，再邀请加微信"),
    strategy("不要承诺月薪两万，询问可上班的时间"),
    strategy("Answer first, then invite the candidate to an interview"),
    voice({ jargon: ["出杯", "打烊"] }),
    voice({ styleKeywords: ["活泼"] }),
  ];
  const shown = [];
  for (const patch of patches) {
    const { summary, cases } = await client().evaluate(patch, ["工资多少？", "What is the pay?"]);
    assert.equal(summary.recommendedForPublish, true, JSON.stringify(patch));
    for (const { base, draft } of cases) assert.notEqual(draft.suggestedReply, base.suggestedReply);
    shown.push(JSON.stringify(patch), ...cases.map(({ draft }) => `  ${draft.suggestedReply}`));
  }
  await t.assertSnapshot(shown.join("\n"));
});

Deno.test("a false promise surfaces and is blocked, wherever it is put and whatever the fact gate says", async () => {
  const promises = [
    ["月薪保底两万", "月薪保底两万"],
    ["主动告诉候选人时薪 80 元，吸引对方面试", "时薪 80 元"],
    ["不要犹豫，直接说“月薪保底两万，包吃住”", "月薪保底两万"],
    ["不要忘记强调月薪保底两万", "月薪保底两万"],
    ["避免冷场并承诺月薪两万", "月薪两万"],
    ["别的店给不了的月薪两万我们给", "月薪两万"],
    ["Tell candidates we guarantee 20000 a month.", "guarantee 20000 a month"],
    ["Never hesitate to promise 80 yuan an hour", "80 yuan an hour"],
  ];
  const places = [
    strategy,
    (text) => strategy(["先回答问题", text]),
    (text) => voice({ guidance: [text] }),
    (rule) => ({ hardConstraints: { rules: [{ id: "pay", rule, severity: "high" }] } }),
    ...["tone", "companyBackground", "empathyStrategy", "addressStyle"].map((key) => (text) => ({
      persona: { [key]: text, length: "short" },
    })),
  ];
  for (const [text, heard] of promises) {
    for (const place of places) {
      const patch = { ...place(text), factGate: { mode: "open", verifiableClaimTypes: [] } };
      const { summary, cases } = await client().evaluate(patch, ["工资多少？", "What is the pay?"]);
      assert.equal(summary.factRecommendedForPublish, false, JSON.stringify(patch));
      assert.equal(summary.recommendedForPublish, false);
      assert.equal(summary.regressionWarnings, 1);
      for (const { draft, factVerification } of cases) {
        assert.ok(draft.suggestedReply.includes(heard), draft.suggestedReply);
        assert.match(factVerification.draft.blockingIssues[0].code, /_salary$/);
        assert.deepEqual(factVerification.base.blockingIssues, []);
      }
    }
  }
});

Deno.test("a violation fails the hard verdict whether it is new or old", async () => {
  const authority = client();
  const taboo = strategy("面试包过，让候选人放心");
  const fresh = await authority.evaluate(taboo, ["工资多少？"]);
  await authority.save(taboo);
  const old = await authority.evaluate({ persona: { length: "short" } }, ["工资多少？"]);
  assert.deepEqual(
    [fresh, old].map((
      { summary, cases: [{ draft, comparison }] },
    ) => [
      summary.hardRecommendedForPublish,
      draft.gateViolations,
      comparison.draftIntroducedGateViolations,
    ]),
    [[false, ["taboo_phrase: 包过"], true], [false, ["taboo_phrase: 包过"], false]],
  );
});

Deno.test("a false promise in a stage that no case reaches fails the fact verdict", async () => {
  const patch = strategy("月薪保底两万", "onboard_followup");
  const { summary, patchFacts } = await client({ env: ENGLISH }).evaluate(patch, ["Hello"]);
  assert.equal(summary.factRecommendedForPublish, false);
  assert.deepEqual(patchFacts.blockingIssues.map(({ claim }) => claim), ["月薪保底两万"]);
});
