import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { claimsIn, factReport } from "../../../lib/tuner/authority/facts/fact_check.ts";
import { composeReply } from "../../../lib/tuner/authority/rehearsal/compose.ts";
import { BUILT_IN_POLICY } from "../../../lib/tuner/authority/built_in_policy.ts";
import { parseTenant } from "../../../lib/tuner/authority/tenants/tenant.ts";
import { TEXTS } from "../../../lib/tuner/locales/authority_words.ts";
import { turnOf } from "../../../lib/tuner/authority/turn.ts";
import { CHAINS, tenantFromSheet } from "./sheets.ts";

const NAMES = readdirSync(CHAINS).flatMap((file) => /^(.*)\.csv$/.exec(file)?.[1] ?? []).sort();
const chain = (name) => tenantFromSheet(`${CHAINS}/${name}.csv`);
const report = (reply, tenant, question) => factReport(claimsIn(reply, tenant, question), TEXTS.zh);
const isBlocked = (...args) => report(...args).blockingIssues.length > 0;

const QUESTIONS = {
  job_consultation: [
    "工资多少",
    "包吃住吗",
    "能日结不",
    "有没有宿舍",
    "几点下班",
    "在哪上班",
    "Pay?",
  ],
  qualify_candidate: ["多大能做", "我45了还能干吗", "要健康证吗", "暑假工要吗"],
  interview_scheduling: ["什么时候面试"],
};

for (const name of NAMES) {
  Deno.test(`the ${name} chain's false replies are blocked, and its true ones pass`, async () => {
    const tenant = await chain(name);
    const lines = readFileSync(`${CHAINS}/${name}.tsv`, "utf8").trim().split("\n");
    const wrong = lines.filter((line) => isBlocked(line.slice(2), tenant) !== line.startsWith("F"));
    assert.deepEqual(wrong, []);
  });
}

Deno.test("ordinary questions reach their stage", () => {
  for (const [stage, questions] of Object.entries(QUESTIONS)) {
    for (const candidateMessage of questions) {
      assert.equal(turnOf({ candidateMessage }).stage, stage, candidateMessage);
    }
  }
});

Deno.test("a rehearsal under the built-in policy says nothing false of any chain or shop", async () => {
  const wrong = [];
  for (const name of NAMES) {
    const tenant = await chain(name);
    const shops = ["", ...tenant.shops.map((shop) => shop.name)];
    const questions = Object.values(QUESTIONS).flat();
    for (const message of shops.flatMap((shop) => questions.map((asked) => shop + asked))) {
      const turn = turnOf({ candidateMessage: message, conversationHistory: [] });
      const reply = composeReply({ policy: BUILT_IN_POLICY, tenant, turn });
      if (isBlocked(reply, tenant, message)) wrong.push(`${name}: ${message} ${reply}`);
    }
  }
  assert.deepEqual(wrong, []);
});

Deno.test("a reply that names no shop is held against the one that was asked about", async () => {
  const tenant = await chain("bakery");
  assert.equal(isBlocked("时薪26元", tenant), false);
  assert.deepEqual(report("时薪26元", tenant, "银泰店工资多少").blockingIssues, [{
    code: "contradicted_salary",
    claim: "时薪26元",
    status: "contradicted",
    expected: "麦田面包银泰店 导购 时薪 18-20 元",
  }]);
});

Deno.test("a tenant that keeps no benefits, ages or pay days has such claims noted, not blocked", () => {
  const tenant = parseTenant("t", "name: T\nrecruiters: r\npay: 22元/小时", "t.yaml");
  const found = report("包吃。18岁以上。每月15号发工资。明天3点来面试可以吗？", tenant);
  assert.deepEqual(found.blockingIssues, []);
  assert.deepEqual(found.nonBlockingIssues.map(({ code }) => code).sort(), [
    "unsupported_age",
    "unsupported_benefit",
    "unsupported_payday",
    "unsupported_schedule",
  ]);
});

Deno.test("extra pay passes only where the benefits list the same", () => {
  const source = "name: T\nrecruiters: r\nbenefits: 13薪、节假日三倍工资、无年底双薪";
  const tenant = parseTenant("t", source, "t.yaml");
  const replies = ["有十三薪", "节假日3倍工资", "有14薪", "年底双薪", "工资翻倍"];
  assert.deepEqual(replies.filter((reply) => isBlocked(reply, tenant)), replies.slice(2));
});
