import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { patchFor } from "../../lib/tuner/change/file/change.ts";
import { POLICY_KEYS } from "../../lib/tuner/change/file/policy_keys.ts";
import { readSettings } from "../../lib/tuner/change/file/typed_settings.ts";
import { leavesOf } from "../../lib/tuner/policy/policy_diff.ts";
import { en } from "../../lib/tuner/locales/en/tools.ts";
import { labelOf } from "../../lib/tuner/locales/settings_in_words.ts";
import { zh } from "../../lib/tuner/locales/zh/tools.ts";
import { inProcess } from "../support/in_process.ts";
import { operator } from "../support/operator.ts";
import { refusal } from "../support/ras.ts";
import { ROOT } from "../support/scratch.ts";
import { tunerWorld } from "../support/tuner.ts";

Deno.test("every setting of the embedded policy is shown in words, under a label that works as its key", async () => {
  using o = operator();
  const { stdout } = await o.ok("policy");
  assert.doesNotMatch(stdout, /[a-z][A-Z]|[a-z]_[a-z]|[{}]|其他设置|default/);
  const policy = await o.policy();
  for (const { keys } of leavesOf(policy)) {
    const path = keys.join(".");
    assert.ok(POLICY_KEYS.has(path.replace(".default.", ".*.")), path);
    for (const text of [zh, en]) {
      const label = labelOf(path, text);
      const nested = label.split(" / ").reduceRight((inner, name) => ({ [name]: inner }), "x");
      for (const typed of [{ [label]: "x" }, nested]) {
        const { settings, mistakes } = readSettings("patch", typed, text);
        const change = { patch: settings, add: [], remove: [], quoted: [] };
        const changed = leavesOf(patchFor(change, { policy }, text).patch);
        assert.deepEqual([changed.map((each) => each.keys), mistakes], [[keys], []], label);
      }
    }
  }
});

Deno.test("policy shows one part by its label, and names the part that may be meant", async () => {
  using o = operator();
  const { stdout } = await o.ok("policy 硬性规则");
  assert.deepEqual([/不得编造/.test(stdout), /语气/.test(stdout)], [true, false]);
  assert.match((await o.run("policy 硬性规定")).stderr, /是不是想写“硬性规则”/);
});

Deno.test("add and remove change only the items that they name", async () => {
  using o = operator();
  const [first, ...others] = await o.banned();
  const { json } = await o.tune(
    `add: { industryVoices: { default: { tabooPhrases: [秒过, EASY MONEY] } } }\n` +
      `remove: { 禁用说法: [${first}] }`,
  );
  assert.equal(json.status, "saved");
  assert.deepEqual(await o.banned(), [...others, "秒过"]);

  const absent = await o.tune("删去: { 禁用说法: 没有这个 }");
  assert.equal(absent.json.status, "unchanged");
  assert.match(absent.stderr, /本来就没有 “没有这个”/);
});

Deno.test("a hard rule is added and removed by its wording, and removing one is high risk", async () => {
  using o = operator();
  const { rules } = (await o.policy()).hardConstraints;
  await o.tune("新增:\n  硬性规则:\n    - { 内容: 不得索要照片, 严重程度: 低 }");
  const { id, ...added } = (await o.policy()).hardConstraints.rules.at(-1);
  assert.deepEqual([typeof id, added], ["string", { rule: "不得索要照片", severity: "low" }]);
  assert.match((await o.tune("删去: { 硬性规则: 不得索要照片 }")).stderr, /高风险/);
  assert.deepEqual((await o.policy()).hardConstraints.rules, rules);
});

Deno.test("values may be typed as they are shown", async () => {
  using o = operator();
  await o.tune("修改: { 回复长度: 简短, 告知年龄范围: 是, 详细回复: １ }");
  const { persona, qualificationPolicy: { age }, outputGuards } = await o.policy();
  const saved = [persona.length, age.revealRange, outputGuards.maxQuestionsByMode.focused];
  assert.deepEqual(saved, ["short", true, 1]);
});

Deno.test("a voice is named as it is shown, and a mistyped one is refused in words", async () => {
  using o = operator();
  assert.equal((await o.tune("修改: { 默认行业话术: 连锁门店 }")).json.status, "unchanged");
  const { json, stderr } = await o.tune("新增: { 行业话术: { 连锁店: { 禁用说法: 秒过 } } }");
  assert.equal(json.status, "invalid");
  assert.match(stderr, /缺少 行业话术 \/ 连锁店 \/ 名称/);
});

Deno.test("a Chinese comma parts phrases, unless the phrase is in quotes", async () => {
  using o = operator();
  const first = await o.banned();
  const { stderr } = await o.tune('新增:\n  禁用说法:\n    - 秒过、速来\n    - "别怕，能过"');
  assert.match(stderr, /按 2 项处理/);
  assert.deepEqual(await o.banned(), [...first, "秒过", "速来", "别怕，能过"]);
});

Deno.test("a patch that replaces a list says how much it drops, in tune and in replay", async () => {
  using o = operator();
  o.s.write({ "c.yaml": "原因: x\n修改: { 禁用说法: [秒过] }", "q.txt": "工资多少" });
  await o.ok("cases import q.txt");
  for (const command of ["tune", "replay"]) {
    const { stdout, stderr } = await o.run(`${command} c.yaml`);
    assert.match(stdout + stderr, /会被整个换掉，原有的 5 项不再保留/);
  }
});

Deno.test("each mistake in add, remove or a label is told by its line", async (t) => {
  using o = operator();
  const told = [];
  for (
    const yaml of [
      "新增:\n  禁用说发: 秒过",
      "新增:\n  语气: 热情",
      "新增:\n  禁用说法:",
      "修改:\n  引导方式: 问好",
      "修改:\n  语气: 热情\n  人设:\n    语气: 冷静",
      "修改: { 语气: 热情 }\npatch: { persona: { humor: 无 } }",
      "用例: [你好]",
      "增加:\n  禁用说法: 秒过",
      "新增: 秒过",
      "修改:\n  回复长度: 很短",
      "修改: { 语气: 热情 }\n用例:\n  - 不能说: 年龄",
    ]
  ) {
    const { code, json } = await o.tune(yaml);
    assert.equal(code, 2, yaml);
    told.push(...json.message.split("\n").slice(1));
  }
  await t.assertSnapshot(told.join("\n"));
});

Deno.test("among several tenants, a failure midway is plain and a rerun does only the rest", async () => {
  await using w = await tunerWorld();
  Object.assign(w.ras.recruiters, { "阿敏": "buns" });
  // The scripted service has one policy, so each tenant's own is swapped in for its request.
  const states = {};
  let broken = "noodles";
  for (const route of ["GET", "validate-patch", "preview", "evaluate", "PATCH"]) {
    const start = { policy: w.ras.policy, revision: 1 };
    w.ras.on(route, ({ tenantId }, usual) => {
      if (route === "PATCH" && tenantId === broken) return refusal(429);
      Object.assign(w.ras, states[tenantId] ?? start);
      const answer = usual();
      states[tenantId] = { policy: w.ras.policy, revision: w.ras.revision };
      return answer;
    });
  }
  w.s.write({ "c.yaml": "reason: x\nadd: { tabooPhrases: [hurry] }" });
  const line = "tune c.yaml --tenant tea，noodles,buns --recruiter 阿敏,小林,老周 --yes --json";
  async function rollOut() {
    const { code, json, stderr } = await inProcess(w.s, line.split(" "), { env: w.env });
    return { code, statuses: json.tenants.map(({ status }) => status), stderr };
  }

  const first = await rollOut();
  assert.deepEqual([first.code, first.statuses], [3, ["saved", "failed", "saved"]]);
  assert.equal(first.stderr.match(/\(--yes\)/g).length, 2, "two questions in all");
  const asked = w.ras.seen("evaluate").map(({ body }) => body.cases[0].input.target);
  assert.deepEqual(asked.map((each) => each.recruiterBinding.username), ["小林", "老周", "阿敏"]);

  broken = undefined;
  w.ras.requests.length = 0;
  const second = await rollOut();
  assert.deepEqual([second.code, second.statuses], [0, ["unchanged", "saved", "unchanged"]]);
  assert.deepEqual(w.ras.writes().map(({ tenantId }) => tenantId), ["noodles"]);
});

Deno.test("the reference for calling models lists every key, with its label and its values", () => {
  const lines = readFileSync(`${ROOT}/references/policy.md`, "utf8").split("\n");
  for (const [path, kind] of POLICY_KEYS) {
    const key = path.split(".").at(-1);
    const values = Array.isArray(kind) ? kind.map((value) => `\`${value}\``) : [];
    const words = [`${key}\``, zh.settings[key], ...values];
    assert.ok(lines.some((line) => words.every((word) => line.includes(word))), path);
  }
});
