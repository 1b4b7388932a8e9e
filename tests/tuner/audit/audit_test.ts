import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { groupsOf, problemsOf } from "../../../lib/tuner/audit/problems.ts";
import { createTuner } from "../../../mod.ts";
import { auditedChain, exportOf, TRUE_PAY, weakChats } from "../../support/audit.ts";
import { inProcess } from "../../support/in_process.ts";
import { manyQuestions } from "../../support/operator.ts";
import { falseClaim, refusal } from "../../support/ras.ts";
import { filesUnder, tunerWorld } from "../../support/tuner.ts";

const ranking = (groups) => groups.map(({ kind, cause, candidates }) => [kind, cause, candidates]);

const TRUE_CHATS = [
  ["工资多少", TRUE_PAY],
  ["店在哪里", "湖滨店在延安路12号。"],
  ["包吃住吗", "包吃不包住。"],
  ["几点上班", "湖滨店是9点到14点。"],
  ["几号发工资", "我去问一下店长。"],
];

Deno.test("with no model, an export's false wage is found and its true replies are left alone", async () => {
  await using o = await auditedChain({ withModel: false });
  const sound = await o.audit(TRUE_CHATS);
  assert.deepEqual([sound.code, sound.json.status, sound.json.groups], [0, "clean", []]);
  assert.deepEqual(ranking(sound.json.gaps), [["gap", "payday", 1]]);
  assert.match(sound.json.notChecked.join(), /没有配置模型/);

  const planted = [["还招人吗", "在招，面试包过。"], ["一小时多少钱", "时薪35元。"], [
    "工资呢",
    "时薪40元。",
  ]];
  const { code, json, stderr } = await o.audit([...TRUE_CHATS, ...planted]);
  assert.equal(code, 1);
  assert.match(stderr, /^将检查 8 条回复，调用模型 0 次[^]*8\/8/);
  assert.deepEqual(ranking(json.groups), [["false", "salary", 2], ["rule", "taboo_phrase", 1]]);
  assert.deepEqual(json.groups[0].examples.map(({ quote }) => quote), ["时薪35元", "时薪40元"]);

  const screen = await o.run(`audit --show ${json.id}`);
  assert.equal(screen.code, 1);
  assert.match(
    screen.stdout,
    /8 位候选人里，有 3 位[^]*1\. 说法不实（薪资）：2 位[^]*22-26[^]*缺口/,
  );
  assert.deepEqual(o.model.calls, []);
});

Deno.test("groups are ranked by candidates, and the same words count under one cause", () => {
  const rowOf = (chat, ...found) => ({ chat, problems: problemsOf("时薪35元，交押金", ...found) });
  const wage = [{ code: "contradicted_salary", claim: "时薪35元" }];
  const deposit = [{ code: "unsupported_other", claim: "交押金" }];
  const rows = [
    ...[1, 1, 1].map((chat) => rowOf(chat, wage, ["hard_rule: “时薪35元” (不得编造)"])),
    ...[2, 3].map((chat) => rowOf(chat, deposit, ["hard_rule: “押金” (不得收费 (任何))"])),
  ];
  assert.deepEqual(ranking(groupsOf(rows).groups), [
    ["rule", "hard_rule: 不得收费 (任何)", 2],
    ["false", "salary", 1],
  ]);
});

Deno.test("a model finds unanswered questions and missed criteria, and a gap is no fault", async () => {
  await using o = await auditedChain();
  appendFileSync(o.s.path("home/.countersign/tenants/chain.yaml"), "criteria:\n  - 不要推给店长\n");
  o.s.write({ "wants.txt": "\ufeff# 我的要求\r\n1. 语气要客气\r\n\r\n- 不要推给店长\r\n" });
  const chats = [...weakChats(), ["我电话13812345678", "好的，打13912345678。"]];
  const { code, json, stderr } = await o.audit(chats, "--json --criteria wants.txt");
  assert.deepEqual([code, json.status, json.notChecked], [0, "weak", []]);
  assert.deepEqual(ranking(json.groups), [["unanswered", "", 8], ["criterion", "不要推给店长", 1]]);
  assert.deepEqual(ranking(json.gaps), [["gap", "other", 1]]);
  assert.match(stderr, new RegExp(`调用模型 ${o.model.calls.length} 次`));
  const { criteria } = o.model.calls.find(({ part }) => part === "review").record;
  assert.deepEqual(criteria.map(({ text }) => text), ["不要推给店长", "语气要客气"]);

  const stored = filesUnder(o.s.path("home")).map((path) => readFileSync(path, "utf8"));
  const everything = [...stored, ...o.model.calls.map(({ text }) => text)].join();
  assert.match(everything, /\[电话\]/);
  assert.doesNotMatch(everything, /12345678/);
});

Deno.test("a review that skips a chat or invents a quote is no pass, and the audit resumes", async () => {
  await using o = await auditedChain();
  const { parts, usual, calls } = o.model;
  const chats = manyQuestions(12).map((asked) => [asked, TRUE_PAY]);
  const invented = { quote: "有宿舍吗", topic: "benefits", facts: [], answered: true };
  for (const faulty of [[], [1, 2].map((chat) => ({ chat, questions: [invented] }))]) {
    parts.review = (record) => record.chats.length === 2 ? { chats: faulty } : usual.review(record);
    const { code, json } = await o.audit(chats);
    assert.deepEqual([code, json.status], [3, "unfinished"]);
  }
  assert.match((await o.run("improve")).stderr, /还没有做完/);

  parts.review = usual.review;
  calls.length = 0;
  const { code, json, stderr } = await o.audit(chats);
  assert.deepEqual([code, json.status, json.replies, calls.length], [0, "clean", 12, 3]);
  assert.match(stderr, /上次已完成 10 个[^]*调用模型 3 次/);
});

Deno.test("with no file, the imported questions are replayed, and the assistant can read it", async () => {
  await using o = await auditedChain();
  const tuner = createTuner({ env: { ...o.s.env, ...o.env } });
  assert.equal((await tuner.getPolicyAudit({ tenantId: "chain" })).audit, undefined);
  assert.equal((await o.run("audit --json")).json.code, "no_questions");
  o.s.write({
    "asked.txt": weakChats().map(([asked]) => asked).join("\n"),
    "warm.yaml": "原因: 亲切些\n修改:\n  语气: 亲切\n",
  });
  assert.equal((await o.run("audit asked.txt --json")).json.code, "no_replies");
  await o.ok("cases import asked.txt");
  // Two candidates ask what is kept as one question.
  o.s.write({ "chats.csv": exportOf([["工资多少", TRUE_PAY], ["工资多少", TRUE_PAY]]) });
  await o.ok("cases import chats.csv");
  const { json, stderr } = await o.ok("audit --json");
  assert.deepEqual([json.source, ranking(json.groups)], ["replay", [["unanswered", "", 10]]]);
  assert.match(stderr, new RegExp(`调用模型 ${o.model.calls.length} 次`));

  await o.ok("replay warm.yaml");
  const { audit, replays, operatorSummary } = await tuner.getPolicyAudit({ tenantId: "chain" });
  assert.deepEqual([audit.id, audit.groups[0].examples.length], [json.id, 3]);
  assert.deepEqual(replays.map(({ reason, counts }) => [reason, counts.total]), [["亲切些", 13]]);
  assert.match(operatorSummary, /没有回答候选人的问题[^]*亲切些/);
  assert.deepEqual(await o.history(), []);
});

Deno.test("on a remote service it waits out a 429, writes nothing, and says what it could not check", async () => {
  await using w = await tunerWorld({}, { REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林" });
  const run = (line) => inProcess(w.s, [...line.split(" "), "--json"], { env: w.env });
  w.s.write({ "asked.txt": "pay?\nwhere?", "chats.csv": exportOf([["工资多少", "时薪35元。"]]) });
  const said = await run("audit chats.csv");
  assert.deepEqual(said.json.groups, []);
  assert.match(said.json.notChecked.join(), /Facts were not checked/);

  await run("cases import asked.txt");
  let asked = 0;
  w.ras.on("evaluate", (_request, usual) => {
    if (asked++ === 0) return refusal(429, "slow", { "retry-after": "0" });
    const answer = usual();
    falseClaim(answer.body, 1, ["base", "draft"]);
    return answer;
  });
  const { code, json } = await run("audit");
  assert.deepEqual([code, asked, json.groups.map(({ kind }) => kind)], [1, 2, ["false"]]);
  assert.match(json.notChecked.join(), /hard rule[^]*gaps cannot be listed/);
  assert.deepEqual(w.ras.writes(), []);
});
