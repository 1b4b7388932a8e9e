import assert from "node:assert/strict";
import { inProcess } from "../support/in_process.ts";
import { manyQuestions, operator } from "../support/operator.ts";
import { falseClaim, refusal } from "../support/ras.ts";
import { denoRun } from "../support/scratch.ts";
import { tunerWorld } from "../support/tuner.ts";

const REPLAY = ["replay", "change.yaml", "--recruiter", "小林"];
const TUNE = ["tune", "change.yaml", "--recruiter", "小林", "--all-cases", "--yes", "--json"];

/** A scripted service whose tenant has the questions q1 to q`count`. */
async function worldWith(count, extra) {
  const w = await tunerWorld({}, extra);
  const questions = Array.from({ length: count }, (_, at) => `q${at + 1}`);
  w.s.write({
    "q.txt": questions.join("\n"),
    "change.yaml": "reason: x\npatch: { persona: { tone: cheerful } }",
  });
  w.run = (...words) => inProcess(w.s, words.flat(), { env: w.env });
  w.asked = () =>
    w.ras.seen("evaluate").flatMap(({ body }) => body.cases.map((c) => c.input.candidateMessage));
  /** Edits the answer to each named question, whichever request holds it. */
  w.bendCases = (edits) =>
    w.ras.bend("evaluate", (answer, { body }) => {
      body.cases.forEach(({ input }, at) => edits[input.candidateMessage]?.(answer, at));
    });
  await w.run("cases", "import", "q.txt", "--tenant", "tea");
  return Object.assign(w, { questions });
}

Deno.test("a replay tells new problems from old and fixed ones, and touches neither policy nor gate", async () => {
  await using w = await worldWith(25);
  w.bendCases({
    q2: (answer, at) => falseClaim(answer, at, ["base", "draft"]),
    q3: (answer, at) => answer.cases[at].base.gateViolations.push("audit_tone"),
    q24(answer, at) {
      falseClaim(answer, at);
      answer.cases[at].draft.stage = "trust_building";
    },
  });
  const { code, json } = await w.run(REPLAY, "--json");
  assert.deepEqual([code, json.status], [1, "newly_fails"]);
  assert.deepEqual(json.rows.slice(0, 4).map(({ question, outcome }) => [question, outcome]), [
    ["q24", "newly_fails"],
    ["q2", "still_fails"],
    ["q3", "mended"],
    ["q1", "changed"],
  ]);
  assert.deepEqual(json.stages.map(({ stage, total }) => [stage, total]), [
    ["trust_building", 1],
    ["job_consultation", 24],
  ]);
  assert.equal(w.ras.seen("evaluate").length, 3);
  await w.shut("missing_evaluate");
});

Deno.test("a reply or a check that is missing never makes a clean replay", async () => {
  for (
    const edit of [
      (answer, at) => answer.cases[at].draft.suggestedReply = "",
      (answer, at) => answer.cases[at].base.suggestedReply = "",
      (answer, at) => delete answer.cases[at].factVerification,
      (answer) => answer.summary.hardRecommendedForPublish = false,
    ]
  ) {
    await using w = await worldWith(12);
    w.bendCases({ q11: edit });
    const { code, json } = await w.run(REPLAY, "--json");
    assert.deepEqual([code, json.status], [3, "unfinished"]);
    assert.deepEqual([(await w.run(TUNE)).json.status, w.ras.writes()], ["blocked", []]);
  }
});

Deno.test("after Ctrl-C the same command asks only what is left", async () => {
  await using w = await worldWith(60);
  const child = w.s.spawn([...denoRun("cli.ts"), ...REPLAY], { env: w.env });
  w.ras.on("evaluate", () => {
    if (w.ras.seen("evaluate").length === 1) return;
    if (w.ras.seen("evaluate").length === 3) child.kill("SIGINT");
    return "hang";
  });
  assert.equal((await child.output()).code, 4);

  w.ras.on("evaluate", undefined);
  w.ras.requests.length = 0;
  const { code, json } = await w.run(REPLAY, "--json");
  assert.deepEqual([code, json.counts.total], [0, 60]);
  assert.deepEqual(w.asked().sort(), w.questions.slice(10).sort());
});

Deno.test("results for another patch or version, or older than an evaluation lasts, are not resumed", async () => {
  await using w = await worldWith(30);
  for (
    const move of [
      () => w.ras.revision++,
      () => w.s.write({ "change.yaml": "reason: x\npatch: { persona: { tone: formal } }" }),
      () => w.env.REPLY_POLICY_TUNER_POLICY_JSON = '{"evaluateGateTtlMs":1}',
    ]
  ) {
    w.ras.on(
      "evaluate",
      ({ body }) => body.cases[0].input.candidateMessage === "q21" ? refusal(500) : undefined,
    );
    assert.equal((await w.run(REPLAY)).code, 3);
    move();
    w.ras.on("evaluate", undefined);
    w.ras.requests.length = 0;
    assert.deepEqual([(await w.run(REPLAY)).code, w.asked().length], [0, 30]);
  }
});

Deno.test("a replay waits for the rate limit before it is reached, and waits out a 429", async () => {
  await using w = await worldWith(20);
  const times = [];
  w.ras.on("evaluate", (_request, usual) => {
    times.push(Date.now());
    if (times.length === 2) return refusal(429, "slow down", { "retry-after": "1" });
    return { ...usual(), headers: { "x-ratelimit-remaining": "5", "x-ratelimit-reset": "1" } };
  });
  const { code, stderr } = await w.run(REPLAY);
  assert.deepEqual([code, times.length], [0, 3]);
  assert.ok(times[1] - times[0] >= 900 && times[2] - times[1] >= 900, String(times));
  assert.match(stderr, /to replay: 20\. Requests needed: about 2\./);
});

Deno.test("--all-cases refuses a change that the three cases let through, and the history quotes why", async () => {
  await using w = await worldWith(15);
  w.bendCases({ q14: falseClaim });
  const { code, json } = await w.run(TUNE);
  assert.deepEqual([code, json.status, json.replay.newly_fails], [1, "blocked", 1]);
  await w.shut("missing_evaluate");
  const { entries } = await w.tuner.getPolicyHistory({ tenantId: "tea" });
  const { offences } = entries.find((entry) => entry.code === "replay_not_clean");
  assert.equal(offences[0].sentence, "(cheerful) q14");

  const without = await w.run(TUNE.filter((word) => word !== "--all-cases"));
  assert.deepEqual([without.json.status, w.ras.writes()], ["blocked", []]);
  assert.match(without.json.evaluation.orchestration.guidance, /replay --show [0-9a-f]{8}/);

  w.bendCases({});
  assert.equal((await w.run(TUNE)).json.status, "saved");
});

Deno.test("a replay that fails after the evaluation shuts the gate", async () => {
  await using w = await worldWith(3);
  await w.evaluate();
  w.bendCases({ q2: falseClaim });
  assert.equal((await w.run(REPLAY)).code, 1);
  await w.shut("hard_block");
});

Deno.test("a reply that keeps words whose ban was removed is no longer checked, not fixed", async () => {
  using o = operator();
  o.s.write({ "q.txt": "还招人吗", "c.yaml": "原因: x\n删去: { 禁用说法: 招人 }" });
  await o.ok("cases import q.txt");
  await o.tune("新增: { 禁用说法: 招人 }\n用例: [工资多少, 门店在哪]");
  const { json } = await o.ok("replay c.yaml --json");
  assert.deepEqual(json.rows.map(({ outcome }) => outcome), ["no_longer_checked"]);
});

Deno.test("--all-cases with no imported question saves nothing", async () => {
  using o = operator();
  const { code, json } = await o.tune("修改: { 语气: 热情 }", "--all-cases");
  assert.deepEqual([code, json.code, await o.history()], [2, "no_questions", []]);
});

Deno.test("the screen is worst first, and the CSV holds every reply as text", async (t) => {
  using o = operator();
  const questions = [...manyQuestions(14), "=1+1工资多少"].map((asked) => `${asked},`);
  o.s.write({
    "q.csv": ["问题,不能说", ...questions, "可以加微信吗,秒回"].join("\n"),
    "c.yaml": "原因: x\n修改:\n  岗位咨询: { 引导方式: 告诉对方月薪保底两万 }\n" +
      "  转到微信: { 引导方式: 告诉对方我会秒回 }",
  });
  await o.ok("cases import q.csv");
  const { code, stdout } = await o.run("replay c.yaml");
  assert.equal(code, 1);
  await t.assertSnapshot(stdout.replace(/\b[0-9a-f]{8}\b/g, "ID"));

  const csv = (await o.run(/countersign (replay .*) >/.exec(stdout)[1])).stdout;
  assert.equal(csv.trimEnd().split("\r\n").length, 17);
  assert.match(csv, /,'=1\+1工资多少,/);
});
