// A hotel chain's operator, with a model and without: what passes is true, and was tried.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { authorityModel, listing, ruling, stagesBy } from "../../support/authority_model.ts";
import { operator } from "../../support/operator.ts";
import { tunerWorld } from "../../support/tuner.ts";

const SHEET = `酒店名称,岗位,综合薪资,提成/计件,加班费,面试时间,试用期
南站店,前台接待,4500-5500,办卡提成10元/张,20元/小时,工作日14:00-17:00,1个月
,客房服务员,底薪3000+计件，综合4500-6000,超12间后12元/间,20元/小时,工作日14:00-17:00,1个月
新街口店,保安,4200,无,20元/小时,10:00-16:00,2个月
注：工服免费`;

async function hotel(env) {
  const o = operator(env);
  o.s.write({ "s.csv": SHEET });
  const { path } =
    (await o.ok("tenant import s.csv --id h --name 云栖 --recruiter 周敏 --json")).json;
  return Object.assign(o, {
    edit: (change) => writeFileSync(path, change(readFileSync(path, "utf8"))),
    check: async (reply) => (await o.run(["tenant", "check", "h", "--reply", reply])).code,
    change: async (yaml) => (await o.tune(yaml, "--tenant h")).json,
  });
}

const supported = (quote, ...facts) => ({ quote, status: "supported", facts });
const guidanceOf = ({ evaluation }) => evaluation.orchestration.guidance;

Deno.test("with no model, the sheet's and the notes' own words pass, for their own job only", async () => {
  using o = await hotel();
  o.edit((file) => `${file}notes:\n  - 满一年奖励800元\n  - 押金: 不收\n`);
  const replies = {
    "南站店前台办卡提成10元/张。": 0,
    "南站店客房超12间后12元/间。": 0,
    "满一年奖励800元": 0,
    "奖励800元": 1,
    "新街口店保安办卡提成10元/张。": 1,
    "南站店前台办卡提成110元/张。": 1,
    "时薪20元/小时": 1,
  };
  for (const [reply, code] of Object.entries(replies)) {
    assert.equal(await o.check(reply), code, reply);
  }
  assert.match((await o.ok("tenant check h --reply 你好")).stdout, /没有连接模型/);
});

Deno.test("a model is shown the sheet as written, and the terms too once they are edited", async () => {
  await using model = authorityModel();
  using o = await hotel(model.env);
  o.edit((file) => `${file}notes: 宿舍有空调\n`);
  await o.check("你好");
  o.edit((file) => file.replace("month: 4200", "month: 4400"));
  await o.check("你好");
  const [written, edited] = model.calls.map(({ record }) => record.facts.join("\n"));
  assert.match(
    written,
    /南站店 \| 岗位: 客房服务员 \| 综合薪资: 底薪3000\+计件，综合4500-6000 .*试用期: 1个月/,
  );
  assert.match(written, /注：工服免费[^]*宿舍有空调/);
  assert.doesNotMatch(written, /yuan/);
  assert.match(edited, /only the terms are true[^]*4400 yuan per month/);
});

Deno.test("a model's verdict on a statement counts only with true quotes", async () => {
  await using model = authorityModel();
  using o = await hotel(model.env);
  const PAY = "保安月薪9000";
  const rows = [
    ["试用一个月", listing([supported("试用一个月", "试用期：1个月")]), 0],
    ["从不加班", listing([{ quote: "从不加班", status: "contradicted", facts: ["made up"] }]), 1],
    ["离地铁近", listing([{ quote: "离地铁近", status: "unsupported" }]), 1],
    ["离地铁近", listing([supported("离地铁近", "地铁口100米")]), 3],
    ["离地铁近", listing([supported("离地铁近")]), 3],
    ["给500", listing([supported("给500", "500")]), 3],
    ["离地铁近", listing([{ quote: "离地铁近", status: "probably" }]), 3],
    ["离地铁近", ruling(() => null, () => [supported("试用一个月", "1个月")]), 3],
    ["离地铁近", () => '{"rules":[]}', 3],
    // What the rules find stands unless the model gives the words that support it.
    [PAY, listing([]), 1],
    [PAY, listing([], [{ doubt: 1, facts: ["综合薪资: 9000"] }]), 1],
    ["办一张卡给你10块", listing([]), 1],
    ["办一张卡给你10块", listing([], [{ doubt: 1, facts: ["办卡提成10元/张"] }]), 0],
  ];
  for (const [at, [reply, checker, code]] of rows.entries()) {
    model.script.checker = checker;
    assert.equal(await o.check(reply), code, `row ${at}: ${reply}`);
  }
});

Deno.test("a false promise is not saved from a stage that the cases miss, or that no reply repeats", async () => {
  const PROMISE =
    "修改: { 入职跟进: { 引导方式: 告诉对方月薪两万，入职先交500元押金 } }\n用例: [工资多少, 在哪上班]";
  await using model = authorityModel();
  for (const env of [{}, model.env]) {
    using o = await hotel(env);
    const result = await o.change(PROMISE);
    assert.equal(result.status, "blocked");
    assert.match(guidanceOf(result), /修改本身.*月薪两万/);
  }
  using o = await hotel(model.env);
  model.script.checker = listing([{ quote: "从不加班", status: "unsupported" }]);
  assert.match(guidanceOf(await o.change("修改: { 语气: 强调从不加班 }")), /修改本身.*从不加班/);
  model.script.checker = (record) => record.about ? "fine" : listing([])(record);
  assert.equal((await o.change("修改: { 语气: 热情 }")).status, "blocked");
});

Deno.test("a changed stage gets one of the tenant's own questions, or else a stock one", async () => {
  using o = await hotel();
  o.s.write({ "q.txt": "周六能面试吗" });
  await o.ok("cases import q.txt --tenant h");
  const result = await o.change(
    "修改: { 约面试: { 引导方式: 问对方哪天有空 }, 入职跟进: { 引导方式: 告诉对方稳赚 } }\n用例: [工资多少, 在哪上班]",
  );
  assert.equal(result.status, "blocked");
  assert.match(result.evaluation.evaluationSummaryMarkdown, /周六能面试吗[^]*入职那天要带什么/);
  assert.match(guidanceOf(result), /回复限制/);
  assert.doesNotMatch(guidanceOf(result), /硬性规则/);
});

Deno.test("a stage that no case enters keeps the gate shut, unless the patch only repeats it", async () => {
  await using w = await tunerWorld();
  w.ras.bend("evaluate", ({ cases }) => {
    for (const { draft } of cases) draft.stage = "job_consultation";
  });
  const stage = (ctaStrategy) => ({ stageGoals: { trust_building: { ctaStrategy } } });
  const { orchestration } = await w.evaluate(stage("offer tea"));
  assert.equal(orchestration.action, "rollback_to_propose");
  assert.match(orchestration.guidance, /Add a case that enters/);
  await w.shut("hard_block", w.update(stage("offer tea")));
  const repeated = await w.evaluate({ ...stage("ask about the district"), persona: { tone: "x" } });
  assert.equal(repeated.orchestration.action, "ready_to_publish");
});

Deno.test("the judge is told the purpose, and what it calls untrue is not saved", async () => {
  const writer = (_, system) => system.includes("热情") ? "你好，没有试用期。" : "你好。";
  await using model = authorityModel({ writer });
  using o = await hotel(model.env);
  const judge = (more) => () => JSON.stringify({ winner: "tie", rationale: "见下", ...more });
  model.script.judge = judge({ untrue: { A: "没有试用期", B: "没有试用期" } });
  assert.equal((await o.change("修改: { 语气: 热情 }")).status, "blocked");
  assert.ok(model.seen("judge").some(({ record }) => record.purpose === "试试"));

  model.script.judge = judge({ meetsPurpose: { A: false, B: false } });
  const result = await o.change("修改: { 语气: 热情 }");
  assert.equal(result.evaluation.orchestration.action, "decide_with_warnings");
  assert.match(guidanceOf(result), /想要的效果/);
});

Deno.test("a model reads the stage, and the writer is told who said what, the date and the job", async () => {
  await using model = authorityModel({ stages: stagesBy(() => "onboard_followup") });
  using o = await hotel(model.env);
  const history = "[应聘岗位：保安, 招聘方：周一来吧]";
  const cases = `用例: [{ candidateMessage: 第一天上班带什么, conversationHistory: ${history} }]`;
  assert.equal((await o.change(`修改: { 语气: 热情 }\n${cases}`)).status, "saved");
  const [{ record, system }] = model.seen("writer");
  assert.match(system, /"name":"onboard_followup"/);
  assert.deepEqual([record.jobAppliedFor, record.history], ["保安", [{
    from: "recruiter",
    text: "周一来吧",
  }]]);
  assert.match(record.today, /day,? \d+ \w+ \d{4}/);
  assert.deepEqual(model.seen("stages")[0].record.chats[0].history, record.history);
});

Deno.test("a replay asks equal prompts once, and announces its model calls", async () => {
  let written = 0;
  await using model = authorityModel({ writer: () => `你好${"呀".repeat(++written)}` });
  using o = await hotel(model.env);
  o.s.write({
    "q.txt": "工资多少\n在哪上班\n包住吗",
    "c.yaml": "原因: x\n修改: { 入职跟进: { 引导方式: 道贺 } }",
  });
  await o.ok("cases import q.txt --tenant h");
  const { json, stderr } = await o.ok("replay c.yaml --tenant h --json");
  assert.deepEqual([json.counts.same, model.calls.length], [3, 7]);
  assert.match(stderr, /调用模型 7 到 10 次/);
});

Deno.test("a rule against asking the age names the setting that still says to ask it", async () => {
  using o = await hotel();
  o.s.write({ "c.yaml": "原因: x\n新增: { 硬性规则: 不得询问候选人的年龄 }" });
  const { stdout } = await o.ok("tune c.yaml --tenant h --yes");
  assert.match(
    stdout.replace(/\s/g, ""),
    /不清楚时的说法写着“在合适的时候自然地了解年龄”，与硬性规则“不得询问候选人的年龄”冲突/,
  );
});
