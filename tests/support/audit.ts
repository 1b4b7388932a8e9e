// A chain whose bot has a weakness, and a scripted model that plays every part in fixing it.
import { stageByKeywords } from "../../lib/tuner/evaluation/questions/stage_signs.ts";
import { operator, shopsCsv } from "./operator.ts";

export const DODGE = "这个到店再聊。";
export const TRUE_PAY = "时薪22-26元。";
export const CURE = "先按门店资料回答薪资，再询问候选人住在哪个区域";
export const CTA = "stageGoals.job_consultation.ctaStrategy";

/** What the drafting model answers. */
export const drafts = (...edits) => ({ reason: "问到薪资时直接回答", edits });

/** An export of chats, each a question and its reply. */
export const exportOf = (chats) =>
  [
    "会话,发送方,消息",
    ...chats.flatMap(([asked, said], at) => [`c${at},候选人,${asked}`, `c${at},招聘方,${said}`]),
  ].join("\n");

/** `count` chats in which a question about pay is dodged, and four others. */
export const weakChats = (count = 8) => [
  ...Array.from({ length: count }, (_, at) => [`工资多少，我排第${at + 1}位`, DODGE]),
  ["有停车位吗", "我去问一下店长。"],
  ["还招人吗", "在招的。"],
  ["可以加微信吗", "可以的。"],
  ["你好", "你好，在招的。"],
];

const PARTS = {
  /** The bot dodges a question about pay until its policy holds the cure. */
  write({ candidateMessage }, policy) {
    if (!candidateMessage.includes("工资")) return "在招的。";
    return policy.includes(CURE) ? TRUE_PAY : DODGE;
  },
  stages: ({ chats }) => ({ stages: chats.map((chat) => stageByKeywords(chat.candidateMessage)) }),
  check({ replies, rules, facts }) {
    function statementsIn(reply) {
      const quote = /时薪[\d-]+元|有食堂/.exec(reply)?.[0];
      const isTrue = quote === "时薪22-26元" && facts.join().includes("22-26");
      const status = isTrue ? "supported" : "unsupported";
      const kind = quote === "有食堂" ? "benefit" : "salary";
      return quote ? [{ quote, kind, status, facts: isTrue ? ["22-26"] : [], asked: true }] : [];
    }
    const labelled = Object.entries(replies).map(([label, reply]) => [label, statementsIn(reply)]);
    return {
      statements: Object.fromEntries(labelled),
      rules: rules.map(({ rule }) => ({ rule, first: null, second: null })),
    };
  },
  review: ({ chats, criteria }) => ({
    chats: chats.map(({ chat, candidateMessage, reply }) => ({
      chat,
      questions: [
        { quote: "工资", topic: "pay", facts: ["22-26"], answered: reply.includes("时薪") },
        { quote: "停车位", topic: "other", facts: [], answered: false },
      ].filter(({ quote }) => candidateMessage.includes(quote)),
      misses: criteria.length > 0 && reply.includes("店长")
        ? [{ criterion: 1, quote: "店长" }]
        : [],
    })),
  }),
  draft: () => drafts({ setting: CTA, set: CURE }),
  judge: () => ({ rationale: "差不多", winner: "tie", meetsPurpose: { A: true, B: true } }),
};

function partFor(record) {
  const marks = { settings: "draft", criteria: "review", chats: "stages", replies: "check" };
  return Object.entries({ ...marks, A: "judge" }).find(([key]) => key in record)?.[1] ?? "write";
}

/** A model on loopback. A test may replace any of `parts`, and may return a whole Response. */
export function scriptedModel() {
  const parts = { ...PARTS };
  const calls = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { messages: [system, user] } = await request.json();
    const record = JSON.parse(user.content);
    const part = partFor(record);
    calls.push({ part, record, text: system.content + user.content });
    const answer = await parts[part](record, system.content);
    if (answer instanceof Response) return answer;
    const content = typeof answer === "string" ? answer : JSON.stringify(answer);
    return Response.json({ choices: [{ message: { content } }] });
  });
  return {
    parts,
    usual: PARTS,
    calls,
    env: { COUNTERSIGN_MODEL_URL: `http://127.0.0.1:${server.addr.port}`, COUNTERSIGN_MODEL: "m" },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** Use as `await using o = await auditedChain()`: an operator with the tenant `chain`. */
export async function auditedChain({ withModel = true } = {}) {
  const model = scriptedModel();
  const o = operator({
    ...withModel && model.env,
    REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林",
  });
  o.s.write({ "shops.csv": shopsCsv() });
  await o.ok("tenant import shops.csv --id chain --name 枫叶烘焙 --recruiter 小林");
  return {
    ...o,
    model,
    audit(chats, flags = "--json") {
      o.s.write({ "chats.csv": exportOf(chats) });
      return o.run(`audit chats.csv ${flags}`.trim());
    },
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]();
      o[Symbol.dispose]();
    },
  };
}
