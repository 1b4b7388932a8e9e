// The sentences that a rehearsed reply is made of. {you} becomes the form of address.
import { translated } from "../facts/gazetteer.ts";
import { PERIODS, showHours, showRange } from "../tenants/ranges.ts";
import type { Shop } from "../tenants/tenant.ts";
import { TEXTS } from "../../locales/authority_words.ts";
import type { Topic } from "../turn.ts";
import type { Overview } from "./overview.ts";

export type Manner = "plain" | "warm" | "formal" | "lively" | "brisk";
export type Step =
  | "interview"
  | "wechat"
  | "start"
  | "area"
  | "hours"
  | "experience"
  | "age"
  | "kind";

/** One language's sentences. An answer is undefined when the tenant's facts do not give it. */
export interface Phrases {
  gap: string;
  stop: string;
  hello: Record<Manner, (name: string) => string>;
  /** Ways to say the same thing, for wording that the composer cannot read. */
  openers: string[];
  closers: string[];
  intro(identity: string): string;
  hiring: string;
  answers: Record<Topic, (facts: Overview) => string | undefined>;
  unknown: Record<"generic_answer" | "ask_followup" | "handoff", string>;
  ask: Record<Step, string>;
  empathy: string;
  joke: string;
  jargon(terms: string[]): string;
  more: string;
}

const SHOPS_NAMED = 3;

function sentence(
  parts: (string | undefined)[],
  comma: string,
  make: (all: string) => string,
): string | undefined {
  const all = parts.filter(Boolean).join(comma);
  return all ? make(all) : undefined;
}

const zh: Phrases = {
  gap: "",
  stop: "。",
  hello: {
    plain: (name) => `${name && `${name}，`}{you}好。`,
    warm: (name) => `${name && `${name}，`}{you}好呀，很高兴收到{you}的消息！`,
    formal: (name) => `${name && `${name}，`}{you}好，感谢关注我们的岗位。`,
    lively: (name) => `哈喽${name}，来得正好！`,
    brisk: (name) => `${name && `${name}，`}在的。`,
  },
  openers: [
    "我来给{you}说说。",
    "消息收到啦。",
    "谢谢{you}来问。",
    "这边给{you}介绍下。",
    "我跟{you}讲讲情况。",
    "看到{you}的留言了。",
    "正好我在线。",
  ],
  closers: [
    "有想法随时告诉我。",
    "{you}可以先考虑下。",
    "等{you}的消息。",
    "合适的话我们接着聊。",
    "后面的事我来帮{you}安排。",
    "想好了跟我说一声就行。",
    "我会一直帮{you}跟进。",
  ],
  intro: (identity) => `我是${identity}。`,
  hiring: "我们正在招人。",
  answers: {
    pay: ({ pay }) =>
      sentence(
        PERIODS.map((p) => pay[p] && TEXTS.zh.pay(p, showRange(pay[p]))),
        "，",
        (all) => `这个岗位${all}。`,
      ),
    place: ({ shops }) =>
      sentence(
        shops.slice(0, SHOPS_NAMED).map(({ city = "", name }) =>
          name.includes(city) ? name : city + name
        ),
        "、",
        (all) => `门店有${all}。`,
      ),
    hours: ({ shifts, hours_per_day: hours, days_per_week: days }) =>
      sentence(
        [
          sentence(shifts.map(showHours), " 或 ", (all) => `班次是 ${all}`),
          hours && `每天 ${showRange(hours)} 小时`,
          days && `每周 ${showRange(days)} 天`,
        ],
        "，",
        (all) => `${all}。`,
      ),
    interview: ({ interviews }) =>
      sentence(interviews.map(showHours), " 或 ", (all) => `面试时间是 ${all}。`),
    jobs: ({ jobs }) => sentence(jobs, "、", (all) => `现在在招${all}。`),
    benefits: ({ benefits }) => sentence(benefits, "，", (all) => `福利方面：${all}。`),
    payday: ({ payday }) => payday && `发薪时间：${payday.text}。`,
    age: ({ age }) => age && `年龄${TEXTS.zh.ageLimit(age)}。`,
  },
  unknown: {
    generic_answer: "具体情况以门店确认的为准。",
    ask_followup: "{you}把需求再说细些，我去核实。",
    handoff: "这个我请店长来答复{you}。",
  },
  ask: {
    interview: "{you}哪天方便到店面试？",
    wechat: "方便加个微信细聊吗？",
    start: "{you}最快哪天能到岗？",
    area: "{you}住在哪个区域？",
    hours: "{you}平时哪些时段有空？",
    experience: "{you}之前做过类似的工作吗？",
    age: "方便说下{you}的年龄吗？",
    kind: "{you}想找兼职还是全职？",
  },
  empathy: "找工作多问问是应该的，我理解。",
  joke: "放心，我们店长比闹钟温柔多了。",
  jargon: (terms) => `${terms.join("、")}的事都可以问我。`,
  more: "还有不清楚的地方，我可以慢慢给{you}讲。",
};

function inEnglish({ name, city, aliases }: Shop): string {
  const latin = (names: (string | undefined)[]): string =>
    names.find((each) => each && /^[ -~]+$/.test(each)) ?? names[0]!;
  const shop = latin([name, ...aliases]);
  return city ? `${shop} (${latin([city, translated(city)])})` : shop;
}

const en: Phrases = {
  gap: " ",
  stop: ".",
  hello: {
    plain: (name) => `Hello${name && `, ${name}`}.`,
    warm: (name) => `Hi${name && ` ${name}`}, lovely to hear from you!`,
    formal: (name) => `Good day${name && `, ${name}`}, and thank you for your interest.`,
    lively: (name) => `Hey${name && ` ${name}`}, great timing!`,
    brisk: (name) => `Hi${name && ` ${name}`}.`,
  },
  openers: [
    "Let me fill you in.",
    "Got your message.",
    "Thanks for asking.",
    "Here is how it stands.",
    "Glad to help.",
    "I just saw your note.",
    "You caught me online.",
  ],
  closers: [
    "Tell me what you think.",
    "Take your time.",
    "I look forward to your reply.",
    "If it suits you, we can go on.",
    "I can arrange the rest.",
    "Just say the word.",
    "I will follow up for you.",
  ],
  intro: (identity) => `I'm ${/^(an?|the|your) |^[A-Z]/.test(identity) ? "" : "the "}${identity}.`,
  hiring: "We are hiring.",
  answers: {
    pay: ({ pay }) =>
      sentence(
        PERIODS.map((p) => pay[p] && `${showRange(pay[p])} yuan per ${p}`),
        ", or ",
        (all) => `The pay is ${all}.`,
      ),
    place: ({ shops }) =>
      sentence(
        shops.slice(0, SHOPS_NAMED).map(inEnglish),
        ", ",
        (all) => `Our shops include ${all}.`,
      ),
    hours: ({ shifts, hours_per_day: hours, days_per_week: days }) =>
      sentence(
        [
          sentence(shifts.map(showHours), " or ", (all) => all),
          hours && `${showRange(hours)} hours a day`,
          days && `${showRange(days)} days a week`,
        ],
        ", ",
        (all) => `Shifts are ${all}.`,
      ),
    interview: ({ interviews }) =>
      sentence(interviews.map(showHours), " or ", (all) => `Interviews are held ${all}.`),
    jobs: ({ jobs }) => sentence(jobs, ", ", (all) => `We are hiring for: ${all}.`),
    benefits: ({ benefits }) => sentence(benefits, ", ", (all) => `Benefits: ${all}.`),
    payday: ({ payday }) => payday && `Wages are paid: ${payday.text}.`,
    age: ({ age }) => age && `Age: ${TEXTS.en.ageLimit(age)}.`,
  },
  unknown: {
    generic_answer: "The shop will confirm the details.",
    ask_followup: "Tell me more about what you need, and I will check.",
    handoff: "I will ask the manager to answer that.",
  },
  ask: {
    interview: "Which day suits you for an interview?",
    wechat: "Shall we carry on over WeChat?",
    start: "When could you start?",
    area: "Which area do you live in?",
    hours: "When are you usually free?",
    experience: "Have you done similar work before?",
    age: "May I ask your age?",
    kind: "Are you after part-time or full-time work?",
  },
  empathy: "I understand, and it is right to ask.",
  joke: "Our manager is far gentler than your alarm clock.",
  jargon: (terms) => `Ask me anything about ${terms.join(" or ")}.`,
  more: "If anything is unclear, I am happy to go through it.",
};

export const PHRASES: Record<"zh" | "en", Phrases> = { zh, en };
