import assert from "node:assert/strict";
import { tunerContext } from "../../../lib/app/tuner_context.ts";
import { record } from "../../../lib/tuner/history/history.ts";
import { manyQuestions, operator } from "../../support/operator.ts";
import { tunerWorld } from "../../support/tuner.ts";
import { consoleOn, textOf } from "./support.ts";

const FALSE_PROMISE = "修改:\n  岗位咨询:\n    引导方式: 告诉对方月薪保底两万";
const consoleOf = (o) => consoleOn({ env: { ...o.s.env, ...o.env } });
const casesIn = ({ html }) => html.split('class="case"').length - 1;

/** An operator who has replayed a false promise on `count` questions. Two in seven are about the job. */
async function afterReplay(count, ...flags) {
  const o = operator();
  o.s.write({
    "questions.txt": ["<b>工资</b>多少", ...manyQuestions(count).slice(1)].join("\n"),
    "change.yaml": `原因: 试试高薪\n${FALSE_PROMISE}\n`,
  });
  await o.ok("cases import questions.txt");
  return Object.assign(o, { replayed: await o.run(["replay", "change.yaml", ...flags]) });
}

function assertSelfContained(html) {
  assert.match(html, /^<!doctype html>[^]*default-src 'none'[^]*<\/html>\n$/);
  assert.doesNotMatch(html, /<script|<form|<link| (src|href)=|key=/);
}

Deno.test("replay --format html is one page with the chart and what failed, and keeps the exit code", async () => {
  using o = await afterReplay(7, "--format", "html");
  const { code, stdout: html } = o.replayed;
  assert.equal(code, 1);
  assertSelfContained(html);
  assert.match(
    textOf(html),
    /2 条回复出现了新问题[^]*试试高薪[^]*岗位咨询\s*新问题 2[^]*另有 5 条/,
  );
  assert.match(html, /&lt;b&gt;工资&lt;\/b&gt;多少[^]*<ins>月薪保底两万/);
  assert.equal(casesIn({ html }), 2);
});

Deno.test("Replays starts on what changed or failed, and gives the rest in pages", async () => {
  using o = await afterReplay(70);
  const first = await consoleOf(o).visit("/replays");
  assert.equal(casesIn(first), 20);
  const all = await first.follow("全部");
  assert.deepEqual([casesIn(all), casesIn(await all.follow("下一页"))], [50, 20]);
  assertSelfContained((await first.follow("导出为文件")).html);
});

Deno.test("history --format html holds every entry open, or the one that is named", async () => {
  using o = operator();
  await o.tune("修改:\n  语气: 热情亲切", "--by 店长");
  await o.tune(FALSE_PROMISE);
  const { stdout: html } = await o.ok("history --format html");
  assertSelfContained(html);
  assert.equal(
    html.match(/<details[^>]* open>/g).length,
    2,
    "the saved change holds its evaluation",
  );
  assert.match(textOf(html), /评估未通过[^]*月薪保底两万[^]*已保存[^]*批准人：店长/);

  const { id } = (await o.history()).find(({ kind }) => kind === "write");
  const one = textOf((await o.ok(`history ${id} --format html`)).stdout);
  assert.match(one, /热情亲切[^]*修改前[^]*修改后/);
  assert.doesNotMatch(one, /月薪/);
  assert.match((await o.ok("history --format html --limit 1")).stdout, /只列出了最新的 1 条/);
});

Deno.test("a mistyped tenant is named on every screen, and gets no empty file", async () => {
  using o = operator();
  for (const path of ["/policy", "/history", "/history/file", "/replays"]) {
    const { status, text } = await consoleOf(o).visit(`${path}?tenant=dmeo`);
    assert.notEqual(status, 200, path);
    assert.match(text, /找不到这个租户/, path);
  }
});

Deno.test("Policy gives every stage in order, and the rules, in words", async () => {
  using o = operator();
  const { text } = await consoleOf(o).visit("/policy");
  assert.match(
    text,
    /人设[^]*语气[^]*建立信任[^]*岗位咨询[^]*入职跟进[^]*不得编造薪资[^]*禁用说法/,
  );
  assert.doesNotMatch(text, /[{}]|ctaStrategy/);
});

Deno.test("every entry of a busy day can be reached", async () => {
  await using w = await tunerWorld();
  let time = Date.now();
  const context = tunerContext({ env: w.env, now: () => time++ });
  const refused = { kind: "refusal", tool: "update_policy", basePolicyVersion: "v1" };
  for (let at = 0; at < 103; at++) {
    await record(context, "tea", { ...refused, reason: `try ${at}.` });
  }
  const first = await consoleOn(w).visit("/history");
  const second = await first.follow("Earlier entries");
  const triesIn = ({ text }) => new Set(text.match(/try \d+\./g));
  assert.equal(triesIn(first).size, 100);
  assert.deepEqual([...triesIn(second)], ["try 2.", "try 1.", "try 0."]);
});

Deno.test("a history that the administrator's rules deny is not shown", async () => {
  await using w = await tunerWorld({ tools: { get_policy_history: { policy: "deny" } } });
  await w.tuner.updatePolicy(await w.approved());
  for (const path of ["/history", "/history/file?tenant=tea"]) {
    const { status, text } = await consoleOn(w).visit(path);
    assert.equal(status, 503);
    assert.doesNotMatch(text, /sound friendlier/);
  }
});
