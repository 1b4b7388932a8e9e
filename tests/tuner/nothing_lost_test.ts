// Imports and replays beside a second writer, after changed facts, and past their limits.
import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tunerContext } from "../../lib/app/tuner_context.ts";
import { memoryStore } from "../../lib/store/memory.ts";
import { storeUnavailable } from "../../lib/store/store.ts";
import { importQuestions, keptQuestions } from "../../lib/tuner/evaluation/questions/questions.ts";
import { masked } from "../../lib/tuner/evaluation/questions/masking.ts";
import { manyQuestions, operator, shopsCsv } from "../support/operator.ts";
import { scriptedModel } from "../support/scripted_model.ts";
import { failure, filesUnder } from "../support/tuner.ts";

const NAMES = ["a", "b", "c", "d"];
const IMPORT = "tenant import shops.csv --id m --name 枫叶 --recruiter hr,hr2 --force";

const lines = (count, lineAt) => Array.from({ length: count }, (_, at) => lineAt(at)).join("\n");
const kept = async (o) => (await o.ok("cases list --imported --json")).json.questions;

Deno.test("imports and removals at once all count, and the limit still holds", async () => {
  using o = operator();
  for (const name of NAMES) {
    o.s.write({ [`${name}.txt`]: lines(600, (at) => `问题${name}${at}号`) });
  }
  o.s.write({ "old.txt": "旧问题" });
  await o.ok("cases import old.txt");
  const [{ id }] = await kept(o);

  const imports = NAMES.map((name) => o.run(`cases import ${name}.txt`));
  await o.ok(`cases remove ${id}`);
  assert.deepEqual((await Promise.all(imports)).map(({ code }) => code).sort(), [0, 0, 0, 2]);
  assert.equal((await kept(o)).length, 1800);
});

Deno.test("an import outlives a killed one's lock, and on a full disk keeps what was there", async () => {
  const store = memoryStore();
  const context = tunerContext({ env: { REPLY_AUTHORITY_URL: "local" }, store });
  const add = (candidateMessage) => importQuestions(context, "demo", [{ candidateMessage }]);
  const { replace } = store;
  let lock;
  store.replace = (key, text) => {
    if (text.includes("写不下")) throw storeUnavailable("/data", "ENOSPC", "disk_full");
    if (key.includes("locks/")) lock = key;
    return replace(key, text);
  };
  await add("在吗");
  await replace(lock.replace(/\d+-\w+$/, `${Date.now() - 60_000}-0`), "held");
  await failure(add("写不下"), "store_unavailable", "disk_full");
  await add("招人吗");
  const questions = await keptQuestions(context, "demo");
  assert.deepEqual(questions.map((each) => each.candidateMessage), ["在吗", "招人吗"]);
  assert.deepEqual(await store.list(lock.replace(/\/[^/]+$/, "")), []);
});

Deno.test("requirements that are added to one case at once are all kept", async () => {
  using o = operator();
  for (const name of NAMES) {
    o.s.write({ [`${name}.yaml`]: `- { 问题: 工资多少, 不能说: ${name} }` });
  }
  await Promise.all(NAMES.map((name) => o.ok(`cases add ${name}.yaml`)));
  assert.deepEqual((await o.ok("cases --json")).json.cases[0].must_not_say.sort(), NAMES);
});

Deno.test("of tenant files that replace each other at once, each is kept, and a link stays one", async () => {
  using o = operator();
  const { path } = (await o.ok("tenant init m --json")).json;
  renameSync(path, o.s.path("shared.yaml"));
  symlinkSync(o.s.path("shared.yaml"), path);
  await Promise.all(NAMES.map((name) => o.ok(`tenant init m --force --name shop-${name}`)));

  const folder = join(path, "..");
  const names = readdirSync(folder)
    .map((file) => /^name: (.*)/.exec(readFileSync(join(folder, file), "utf8"))[1]);
  assert.deepEqual(names.sort(), ["m", ...NAMES.map((name) => `shop-${name}`)]);
  assert.ok(lstatSync(path).isSymbolicLink());
});

Deno.test("a replay is resumed only under the same facts, model and recruiter", async () => {
  let isDown = false;
  await using model = scriptedModel(({ raw }) =>
    isDown && raw.includes("第12位") ? { status: 400 } : raw.includes("JSON")
      ? JSON.stringify({
        rules: Array.from({ length: 40 }, (_, at) => ({ rule: at + 1, first: null, second: null })),
      })
      : "你好，欢迎了解。"
  );
  using o = operator({ COUNTERSIGN_MODEL_URL: model.url, COUNTERSIGN_MODEL: "first" });
  o.s.write({
    "shops.csv": shopsCsv("30元/小时"),
    "q.txt": manyQuestions(12).join("\n"),
    "c.yaml": "原因: x\n修改: { 语气: 热情 }",
  });
  await o.ok(IMPORT);
  await o.ok("cases import q.txt --tenant m");
  let recruiter = "hr";
  const replay = (flag = "") =>
    o.run(`replay c.yaml --tenant m --json --recruiter ${recruiter} ${flag}`.trim());

  const moves = {
    nothing() {},
    async facts() {
      o.s.write({ "shops.csv": shopsCsv("20元/小时") });
      await o.ok(IMPORT);
    },
    model: () => o.env.COUNTERSIGN_MODEL = "second",
    recruiter: () => recruiter = "hr2",
  };
  const resumed = [];
  for (const [name, move] of Object.entries(moves)) {
    isDown = true;
    const stopped = (await replay("--restart")).json;
    assert.equal(stopped.status, "unfinished");
    isDown = false;
    await move();
    if ((await replay()).json.id === stopped.id) resumed.push(name);
  }
  assert.deepEqual(resumed, ["nothing"]);
});

Deno.test("a number is masked however its digits are grouped", () => {
  const phones = [
    "138\u00a01234\u00a05678",
    "139  1234  5678",
    "137—1234—5678",
    "136 - 1234 - 5678",
    "135/1234/5678",
    "133_1234_5678",
    "1 3 2 1 2 3 4 5 6 7 8",
    "153，1234，5678",
    "155 12 34 56 78",
    "138\u200b1234\n5678",
    "138·1234·5678",
    "幺三八一二三四五六七八",
    "(0571) 8888—6666",
  ];
  for (const phone of phones) assert.equal(masked(`电话${phone}，谢谢`), "电话[电话]，谢谢", phone);
  const ids = [
    "6222-0212-3456-7890",
    "622202 1234567890123",
    "3301 0619 9001 0112 34",
    "330106 1990 01 01 123X",
  ];
  for (const id of ids) assert.equal(masked(`号码${id}行吗`), "号码[证件号]行吗", id);
  assert.equal(masked("我25，15012345678，15112345678"), "我25，[电话]，[电话]");
  const plain = [
    "3000-4000，5000-6000",
    "3500/4500/5500/6500",
    "日薪150-180，4500-6000一个月",
    "13000/14000/15000",
    "13-15 16-18 19-21点",
    "2026-11-03，2026-11-04",
    "09.00-12.00 13.30",
    "周一三五，二四六",
  ];
  for (const text of plain) assert.equal(masked(text), text);
});

Deno.test("a number that was stored whole is masked when it is read", async () => {
  using o = operator();
  o.s.write({ "q.txt": "电话是多少" });
  await o.ok("cases import q.txt");
  const file = filesUnder(o.s.home).find((path) => path.includes("questions"));
  Deno.writeTextFileSync(file, readFileSync(file, "utf8").replace("多少", "135/1234/5678"));
  assert.equal((await kept(o))[0].candidateMessage, "电话是[电话]");
});

Deno.test("a file is refused at the first row past its limit, before any later mistake", async () => {
  using o = operator();
  o.s.write({
    "q.txt": lines(3000, (at) => `问题${at}吗`),
    "long.txt": lines(200_001, () => "在吗"),
    "shops.csv": `门店,时薪\n${lines(20_000, (at) => `店${at},22`)}\n"never closed`,
    "padded.csv": `问题,时间\n在吗,9\n${",\n".repeat(200_001)}`,
  });
  for (
    const [line, message] of [
      ["cases import q.txt", /第 2001 个.*2000 个的上限/],
      ["cases import long.txt", /超过 200000 行/],
      [IMPORT, /超过 20000 行/],
    ]
  ) {
    const { code, stderr } = await o.run(line);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal((await o.ok("cases import padded.csv --json")).json.total, 1);
});
