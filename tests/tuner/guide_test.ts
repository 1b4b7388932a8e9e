// Follows the operator's guide from top to bottom: every file as it is printed, and every command.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { exportOf, scriptedModel, weakChats } from "../support/audit.ts";
import { authorityModel, listing } from "../support/authority_model.ts";
import { inProcess } from "../support/in_process.ts";
import { manyQuestions, operator, shopsCsv } from "../support/operator.ts";
import { ROOT } from "../support/scratch.ts";
import { filesUnder } from "../support/tuner.ts";

const GUIDE = readFileSync(join(ROOT, "README.zh-CN.md"), "utf8");
const DAY_MS = 86_400_000;

const blocksIn = (language) =>
  [...GUIDE.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map((m) => m[1]);

/** Makes everything in the history so far `days` older. */
function letDaysPass(o, days) {
  const earlier = (at) => new Date(Date.parse(at) - days * DAY_MS).toISOString();
  for (const log of filesUnder(o.s.path("home/.countersign/tuner/history"))) {
    const text = readFileSync(log, "utf8");
    writeFileSync(log, text.replace(/(?<="at":")[^"]+/g, earlier));
  }
}

Deno.test("an operator who follows the guide gets each job done", async (t) => {
  using o = operator({ REPLY_AUTHORITY_URL: undefined });
  const chat = manyQuestions(300).flatMap((asked) => [`候选人,${asked}`, "招聘方,您好"]);
  o.s.write({
    ...Object.fromEntries(blocksIn("yaml").map((yaml) => [/^# (\S+)/.exec(yaml)[1], yaml])),
    "shops.csv": shopsCsv().replace("年龄", "年龄,加班费").replaceAll("岁", "岁,30元/小时"),
    "north.csv": shopsCsv("25-30元"),
    "south.csv": shopsCsv("20-24元"),
    "questions.csv": ["发送方,消息", ...chat, ...chat.slice(0, 40)].join("\n"),
  });
  const commands = blocksIn("sh").flatMap((block) => block.trim().split("\n"));
  let entryId;

  /** Runs the guide's next command, which must begin with `start`, and says yes when asked. */
  async function next(start, code = 0) {
    const line = commands.shift().replace(/^countersign | +#.*/g, "").replace("3fa85f64", entryId);
    assert.ok(line.startsWith(start), `the guide's next command is: ${line}`);
    const result = await o.run(line.startsWith("tune") ? `${line} --yes` : line);
    assert.equal(result.code, code, `${line}\n${result.stdout}\n${result.stderr}`);
    return result;
  }
  const policy = async (tenant) => (await o.ok(`policy --local --json --tenant ${tenant}`)).json;
  const banned = async () => (await policy("chain")).policy.industryVoices.default.tabooPhrases;
  let first;

  await t.step("import the chain", async () => {
    assert.match((await next("tenant import")).stdout, /2 家门店/);
    assert.match((await next("tenant show")).stdout, /22-26[^]*湖滨店/);
  });

  await t.step("forbid one phrase and keep the rest", async () => {
    assert.match((await next("policy")).stdout, /禁用说法：包过；稳赚/);
    first = await banned();
    const { stdout } = await next("tune ban.yaml");
    assert.match(stdout, /^- 新增（行业话术 \/ 默认 \/ 禁用说法）：名额有限$/m);
    assert.deepEqual(await banned(), [...first, "名额有限"]);

    letDaysPass(o, 8);
    await next("tune warmer.yaml");
    const { persona, industryVoices } = (await policy("chain")).policy;
    assert.deepEqual([persona.tone, industryVoices.default.jargon], ["热情亲切", ["排班"]]);
  });

  await t.step("a patch that asks about age is refused", async () => {
    assert.doesNotMatch((await next("tune rule.yaml")).stdout.split("评估")[0], /冲突/);
    await next("cases add");
    const before = await policy("chain");
    assert.match((await next("tune ask-age.yaml", 1)).stdout, /评估未通过[^]*不得询问/);
    assert.deepEqual(await policy("chain"), before);
  });

  await t.step("replay 300 distinct questions", async () => {
    assert.match((await next("cases import")).stdout, /已导入 300 个问题，去掉重复的 20 个/);
    const before = await policy("chain");
    const { stdout, stderr } = await next("replay");
    assert.match(stderr, /300 个问题，约需 30 次请求[^]*300\/300/);
    assert.match(stdout, /没有新出现的问题。共重放 300 个问题：有变化、无问题 [1-9]/);
    assert.ok(stdout.split("\n").length <= 40, "the result fits one screen");
    assert.deepEqual(await policy("chain"), before);
    const saved = await next("tune visit.yaml");
    assert.match(saved.stdout, /共重放 300[^]*已保存，并已读回/);
    assert.doesNotMatch(
      saved.stdout,
      /没有用例进入/,
      "a saved case need not reach the changed stage",
    );
  });

  await t.step("roll a change out to three tenants, of which one refuses it", async () => {
    await next("tenant import");
    await next("tenant import");
    const { stdout } = await next("tune hurry.yaml", 1);
    assert.match(
      stdout,
      /chain +\| 评估未通过 +\| 候选人问[^]*名额有限[^]*north +\| 已保存[^]*south +\| 已保存/,
    );
    const hurries = async (tenant) =>
      (await policy(tenant)).policy.stageGoals.interview_scheduling.ctaStrategy.includes("名额");
    assert.deepEqual(await Promise.all(["chain", "north", "south"].map(hurries)), [
      false,
      true,
      true,
    ]);
  });

  await t.step("find and undo last week's change, without losing a later one", async () => {
    assert.match((await next("history")).stdout, /提出人：lin[^]*回复说“[^”]*名额/);
    const lastWeek = [...(await next("history")).stdout.matchAll(/已保存（编号：(\w+)）/g)];
    assert.equal(lastWeek.length, 1);
    entryId = lastWeek[0][1];
    assert.match((await next("history")).stdout, /不要催候选人[^]*用例 1/);
    await next("tune --undo");
    assert.deepEqual(await banned(), [...first, "秒过"]);
    assert.equal((await policy("chain")).policy.persona.tone, "热情亲切");
  });

  await t.step(
    "connect a model, approve in person, and save a true answer on overtime",
    async () => {
      const stated = (quote) => ({ quote, status: "supported", facts: ["加班费: 30元/小时"] });
      await using model = authorityModel({
        writer: ({ candidateMessage }, system) =>
          candidateMessage.includes("加班") && /加班费\d+元\/小时/.exec(system)?.[0] ||
          "我问一下店里。",
        checker: listing([stated("加班费30元/小时"), stated("一小时给30块")], [{
          doubt: 1,
          facts: ["30元/小时"],
        }]),
      });
      function exportNext() {
        const [, name, value] = /^export (\w+)='?(.*?)'?$/.exec(commands.shift());
        o.env[name] = model.env[name] ?? value.replace("密钥", "sk-test");
      }
      for (let count = 0; count < 3; count++) exportNext();
      assert.doesNotMatch((await next("tenant check")).stdout, /没有连接模型/);
      exportNext();

      const line = commands.shift().split(" ").slice(1);
      assert.notEqual((await o.run([...line, "--yes"])).code, 0);
      const stdin = Object.assign(new PassThrough(), { isTTY: true });
      const typing = setInterval(() => stdin.write("y\n"), 300);
      const { code, stdout, stderr } = await inProcess(o.s, line, { env: o.env, stdin })
        .finally(() => clearInterval(typing));
      assert.equal(code, 0, stdout + stderr);
      assert.match(stdout, /评估通过，可以保存[^]*加班费30元/);
      const [write] = await o.history("--tenant chain --local");
      assert.deepEqual([write.outcome, write.approvedBy], ["saved", "小林"]);
    },
  );

  await t.step("audit an export, save the draft, and see the problem go", async () => {
    await using model = scriptedModel();
    Object.assign(o.env, model.env, { REPLY_POLICY_TUNER_POLICY_JSON: undefined });
    o.s.write({ "chats.csv": exportOf(weakChats()), "wants.txt": blocksIn("text").at(-1) });
    assert.match(
      (await next("audit")).stdout,
      /1\. 没有回答候选人的问题：8 位[^]*推给店长[^]*停车位/,
    );
    assert.match(
      (await next("improve")).stdout,
      /没见过的 11 段对话：有这个问题的从 7 段变为 0 段/,
    );
    assert.match((await next("tune next.yaml")).stdout, /已保存，并已读回/);
    await next("cases import");
    assert.match((await next("audit")).stdout, /没有发现问题/);
  });
  assert.deepEqual(commands, []);
});
