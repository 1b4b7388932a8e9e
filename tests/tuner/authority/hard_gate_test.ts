import assert from "node:assert/strict";
import { BUILT_IN_POLICY } from "../../../lib/tuner/authority/built_in_policy.ts";
import { claimsIn } from "../../../lib/tuner/authority/facts/fact_check.ts";
import { gateViolations } from "../../../lib/tuner/authority/rules/hard_gate.ts";
import { patched } from "../../../lib/tuner/authority/policy.ts";
import { listTenants } from "../../../lib/tuner/authority/tenants/folder.ts";
import { textFor } from "../../../lib/tuner/locales/authority_words.ts";
import { turnOf } from "../../../lib/tuner/authority/turn.ts";
import fc from "../../support/fast_check.ts";
import { ENGLISH } from "./client.ts";

const [{ tenant }] = await listTenants(undefined);
const SEEDED = { seed: 11, numRuns: 200 };

function violations(reply, { patch = {}, message = "你好", history = [] } = {}) {
  const turn = turnOf({ candidateMessage: message, conversationHistory: history });
  const policy = patched(BUILT_IN_POLICY, patch);
  return gateViolations(reply, claimsIn(reply, tenant), {
    policy,
    tenant,
    turn,
    text: textFor(ENGLISH),
  });
}

Deno.test("each broken rule is named with what broke it", () => {
  assert.deepEqual(violations("面试包过，时薪25元。你是否符合要求？住哪？"), [
    "too_many_questions: 2 asked, 1 allowed",
    "audit_tone: 是否符合",
    "taboo_phrase: 包过",
    "first_turn_specific_facts: 时薪25元",
  ]);
});

Deno.test("figures in a first reply are allowed when asked for, later on, or with the guard off", () => {
  const patch = { outputGuards: { blockFirstTurnSpecificFacts: false } };
  for (const options of [{ message: "工资多少" }, { history: ["在吗"] }, { patch }]) {
    assert.deepEqual(violations("时薪25元", options), []);
  }
  assert.deepEqual(violations("9点上班", { message: "工资多少" }), [
    "first_turn_specific_facts: 9点上班",
  ]);
});

Deno.test("a figure that answers the question's own words is not volunteered", () => {
  assert.deepEqual(violations("加班费20元/小时", { message: "加班怎么算？" }), []);
  assert.equal(violations("徐家汇店时薪25元", { message: "徐家汇店在哪" }).length, 1);
});

Deno.test("a reply passes exactly when its questions are within the limit for its turn", async () => {
  const question = fc.constantFrom(
    "方便吗？",
    "住哪？？",
    "Ready? ",
    "有空吗。",
    "真的?!",
    "可以吗，",
    "你呢。",
  );
  const limit = fc.integer({ min: 0, max: 3 });
  await fc.assert(
    fc.property(
      fc.array(question, { maxLength: 5 }),
      limit,
      limit,
      fc.boolean(),
      (asked, minimal, focused, later) => {
        const patch = { outputGuards: { maxQuestionsByMode: { minimal, focused } } };
        const found = violations(`好的。${asked.join("")}`, {
          patch,
          message: "工资多少",
          history: later ? ["在吗"] : [],
        });
        assert.equal(found.length, asked.length > (later ? focused : minimal) ? 1 : 0);
      },
    ),
    SEEDED,
  );
});

Deno.test("spacing, width and case do not hide a taboo phrase", async () => {
  const filler = fc.constantFrom("", " ", "\u200b", "**", "\u3000", "\n", "-");
  const phrase = fc.constantFrom(["稳", "赚"], ["ＥＡＳＹ ", "Money"]);
  await fc.assert(
    fc.property(
      phrase,
      filler,
      fc.string(),
      (parts, between, before) =>
        violations(`${before}。${parts.join(between)}！`).some((found) =>
          found.startsWith("taboo_phrase")
        ),
    ),
    SEEDED,
  );
});

Deno.test("a blank phrase matches nothing, and an English one only whole words", () => {
  const patch = { industryVoices: { default: { tabooPhrases: ["", " ", "fee", "a.c"] } } };
  assert.deepEqual(violations("Coffee, abc.", { patch }), []);
  assert.deepEqual(violations("A small FEE.", { patch }), ["taboo_phrase: fee"]);
});
