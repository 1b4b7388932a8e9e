import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { exchangesOf, maskedChats } from "../../lib/tuner/evaluation/questions/conversations.ts";
import { readQuestionFile } from "../../lib/tuner/evaluation/questions/question_file.ts";
import { catalogueFor } from "../../lib/tuner/locales/catalogue.ts";
import { authorityModel } from "../support/authority_model.ts";
import { operator } from "../support/operator.ts";
import { filesUnder } from "../support/tuner.ts";

const ASKED = "哪天方便来面试？";
const CHAT = [{ candidateMessage: "能排班吗", reply: ASKED }, {
  candidateMessage: "周六",
  conversationHistory: ["候选人：能排班吗", `招聘方：${ASKED}`],
}];
const kept = async (o) => (await o.ok("cases list --imported --json")).json.questions;
const stored = (o) => filesUnder(o.s.home).map((file) => readFileSync(file, "utf8")).join();

Deno.test("a chat reads the same however its export marks senders and pictures", async () => {
  using o = operator();
  const files = {
    "flag.csv":
      `TalkerId,Type,IsSender,StrContent\n4,1,0,能排班吗\n4,1,1,${ASKED}\n4,3,0,x.jpg\n4,1,0,周六`,
    "title.csv": `发送人,消息\n小甲,能排班吗\n王店长,${ASKED}\n小甲,[语音] 5秒\n小甲,周六`,
    "name.csv":
      `发送人,消息类型,内容\n小甲,文本,能排班吗\n阿敏,文本,${ASKED}\n小甲,图片,a.png\n小甲,文本,周六`,
    "role.csv":
      `\ufeff角色,发送人,内容\r\n求职者,小甲,能排班吗\r\nHR,乙,${ASKED}\r\n求职者,小甲,周六`,
    "pairs.csv": `候选人,问题,机器人回复\n小甲,能排班吗,${ASKED}\n小甲,周六,`,
    "labels.txt": `候选人：能排班吗\nHR: ${ASKED}\n候选人：[图片]\n候选人：周六`,
    "times.txt":
      `2026-11-03 9:00 小甲\n能排班吗\n\n2026-11-03 9:01 阿敏\n${ASKED}\n\n2026-11-03 9:02 小甲\n周六`,
  };
  o.s.write(files);
  for (const name of Object.keys(files)) {
    const { chats, questions } = await readQuestionFile(name, {
      cwd: o.s.dir,
      recruiters: ["阿敏"],
    }, catalogueFor({}));
    assert.deepEqual(JSON.parse(JSON.stringify(maskedChats(chats).map(exchangesOf))), [CHAT], name);
    assert.deepEqual(questions.map((each) => each.candidateMessage), ["能排班吗", "周六"], name);
  }
});

Deno.test("interleaved chats are kept apart, masked and once, and replayed with what came before", async () => {
  await using model = authorityModel();
  using o = operator(model.env);
  const rows = [
    "会话,应聘岗位,发送人,消息",
    "a,保安,小甲,我的电话13800138000",
    "b,前台,小乙,还招人吗",
    "a,保安,阿敏,能上夜班吗？",
    "b,前台,阿敏,打13900139000约面试好吗？",
    "a,保安,小甲,可以",
    "b,前台,小乙,可以",
  ];
  o.s.write({ "chat.csv": rows.join("\n"), "c.yaml": "原因: x\n修改: { 语气: 热情 }" });
  await o.ok("cases import chat.csv");
  const { json } = await o.ok("cases import chat.csv --json");
  assert.deepEqual([json.added, json.total, json.chats], [0, 4, 2]);
  assert.equal(stored(o).match(/"candidate":"[ab]"/g).length, 2);
  assert.doesNotMatch(stored(o), /0013/);

  await o.ok("replay c.yaml");
  const { history } = model.seen("writer").map(({ record }) => record)
    .find((record) => record.candidateMessage === "可以" && record.jobAppliedFor === "前台");
  assert.deepEqual(history, [{ from: "candidate", text: "还招人吗" }, {
    from: "recruiter",
    text: "打[电话]约面试好吗？",
  }]);
});

Deno.test("a removed question leaves the chats too, and an unknown recruiter is pointed out", async () => {
  using o = operator();
  o.s.write({ "chat.csv": "发送人,消息\n小甲,我住幸福里3栋\n小甲,远吗\n阿敏,不远" });
  assert.match((await o.ok("cases import chat.csv")).stdout, /--recruiter/);
  await o.ok("cases import chat.csv --recruiter 阿敏 --replace");
  await o.ok(`cases remove ${(await kept(o))[0].id}`);
  assert.deepEqual((await kept(o)).map((each) => each.candidateMessage), ["远吗"]);
  assert.doesNotMatch(stored(o), /幸福里/);
});
