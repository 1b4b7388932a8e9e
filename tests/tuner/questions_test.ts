import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { masked } from "../../lib/tuner/evaluation/questions/masking.ts";
import { manyQuestions, operator } from "../support/operator.ts";
import { filesUnder } from "../support/tuner.ts";
import { workbook } from "../support/workbook.ts";

const kept = async (o) =>
  (await o.ok("cases list --imported --json")).json.questions.map((q) => q.candidateMessage);

Deno.test("the same questions come from text, CSV and xlsx, as people save them", async () => {
  using o = operator();
  const wanted = ["工资多少", "在哪上班, 远吗", "包吃住吗"];
  const rows = [
    ["十一月聊天记录"],
    [],
    ["时间", "发送方", "消息内容"],
    ["9:00", "王同学", wanted[0]],
    ["9:01", "招聘方", "22 元"],
    ["9:02", "王同学", wanted[1]],
    [],
    ["9:03", "李姐", "工资多少？？"],
    ["9:04", "李姐", wanted[2]],
  ];
  const csv = rows.map((cells) => cells.map((cell) => `"${cell}"`).join(",")).join("\r\n");
  const files = {
    "plain.txt": `${wanted.join("\n\n")}\n 工资 多少！\n`,
    "headed.txt": `\ufeff问题\r\n${wanted.join("\r\n")}`,
    "chat.csv": `\ufeff${csv}`,
    "chat.xlsx": workbook({ name: "说明", rows: [["请勿外传"]] }, { name: "记录", rows }),
  };
  o.s.write(files);
  for (const name of Object.keys(files)) {
    await o.ok(`cases import ${name} --replace`);
    assert.deepEqual(await kept(o), wanted, name);
  }
});

Deno.test("a column that is not recognised is asked for, by its heading or its letter", async () => {
  using o = operator();
  o.s.write({ "chat.csv": "昵称,原话\n小王,工资多少\n" });
  const { code, stderr } = await o.run("cases import chat.csv");
  assert.deepEqual([code, /“昵称”、“原话”.*--column/.test(stderr)], [2, true]);
  await o.ok("cases import chat.csv --column 原话");
  assert.deepEqual(await kept(o), ["工资多少"]);
  o.s.write({ "dates.csv": "时间\n2026/11/3\n" });
  assert.equal((await o.run("cases import dates.csv")).code, 2);
  o.s.write({ "bare.csv": "小王,包住吗\n" });
  await o.ok("cases import bare.csv --column b");
  assert.deepEqual(await kept(o), ["工资多少", "包住吗"]);
});

Deno.test("a file with a mistake, or past the limit, imports nothing and says why", async () => {
  using o = operator();
  o.s.write({
    "first.txt": "工资多少",
    "long.csv": `时间,消息\n1,包住吗\n2,${"长".repeat(1001)}\n`,
    "gbk.txt": new Uint8Array([0xb9, 0xa4, 0xd7, 0xca]),
    "empty.txt": "\n\n",
    "many.txt": manyQuestions(2000).join("\n"),
  });
  await o.ok("cases import first.txt");
  for (
    const [name, message] of [
      ["long.csv", /3.*B.*超过了 1000 个字/],
      ["gbk.txt", /--encoding gbk/],
      ["empty.txt", /没有问题|是空的/],
      ["many.txt", /2001 个问题.*2000 个的上限/],
    ]
  ) {
    const { code, stderr } = await o.run(`cases import ${name}`);
    assert.equal(code, 2, name);
    assert.match(stderr, message);
    assert.deepEqual(await kept(o), ["工资多少"]);
  }
  assert.equal((await o.ok("cases import many.txt --replace --json")).json.total, 2000);
  await o.ok("cases import gbk.txt --encoding gbk --replace");
  assert.deepEqual(await kept(o), ["工资"]);
});

Deno.test("phone and ID numbers are masked as people type them, and pay, dates and ages are not", () => {
  for (
    const phone of [
      "13800138000",
      "138 0013 8000",
      "138-0013-8000",
      "1380 013 8000",
      "１３８００１３８０００",
      "+86 13800138000",
      "8613800138000",
      "0571-88886666",
      "(010)66668888",
    ]
  ) assert.equal(masked(`电话${phone}，谢谢`), "电话[电话]，谢谢", phone);
  for (const id of ["11010519491231002X", "110105 19491231 002x", "110105491231002"]) {
    assert.equal(masked(`身份证${id}行吗`), "身份证[证件号]行吗", id);
  }
  assert.equal(masked("Call (202) 555-0143"), "Call [phone]");
  for (
    const plain of ["月薪1500-2000吗", "13000-15000元", "2026-11-03 14:00到", "我45了，1981年的"]
  ) {
    assert.equal(masked(plain), plain);
  }
});

Deno.test("a number reaches no stored file, and a question can be removed by its id", async () => {
  using o = operator();
  o.s.write({ "q.txt": "打我电话13800138000\n打我电话13900139000\n工资多少" });
  const { json } = await o.ok("cases import q.txt --json");
  assert.deepEqual([json.added, json.repeats, json.masked], [2, 1, 2]);
  for (const file of filesUnder(o.s.home)) assert.doesNotMatch(readFileSync(file, "utf8"), /0013/);

  const [{ id }] = (await o.ok("cases list --imported --json")).json.questions;
  await o.ok(`cases remove ${id}`);
  assert.deepEqual(await kept(o), ["工资多少"]);
  assert.deepEqual((await o.ok("cases --json")).json.cases, []);
});
