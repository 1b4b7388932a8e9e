// What a candidate's message is about. It is read by rule, so base and draft meet the same stage.
import type { Input } from "./requests.ts";
import type { Stage } from "./stages.ts";

const TOPICS = {
  pay:
    /薪|工资|待遇|收入|报酬|多少钱|多少一|几块|[挣赚]|补贴|提成|\b(pay|pays|paid|salary|wages?|earn|rate|money|how much)\b/,
  place:
    /在哪|哪里|哪儿|哪个区|哪些店|地[址点方]|位置|附近|远[不吗]|有.{0,6}店|\b(where|locat\w+|address|near\w*|branch\w*|shops? in|stores? in)\b/,
  hours:
    /几点|(上班|工作)时间|班次|[排早晚夜白加]班|工时|几个?小时|几天|休息|[双单]休|周末|\b(hours|shifts?|schedule|what time|weekends?|days a week|overtime)\b/,
  interview: /面试|面谈|\binterview/,
  jobs: /岗位|职位|做什么|工作内容|招什么|\b(positions?|roles?|duties|what jobs?|openings)\b/,
};

const STAGE_SIGNS: [Stage, RegExp][] = [
  [
    "onboard_followup",
    /入职|报到|到岗|上岗|面试.{0,2}过了|\b(onboard\w*|first day|start date|when (can|do) i start)\b/,
  ],
  ["interview_scheduling", TOPICS.interview],
  ["private_channel", /微信|联系方式|电话|加个?v|\b(wechat|vx|wx|phone|contact)\b/],
  [
    "qualify_candidate",
    /\d\s*岁|年龄|经验|学历|学生|健康证|要求|条件|\b(years old|age|experience|student|require\w*|qualif\w+)\b/,
  ],
];

export type Topic = keyof typeof TOPICS;

/** One message to be answered. */
export interface Turn {
  message: string;
  history: string[];
  voiceId: string | undefined;
  language: "zh" | "en";
  stage: Stage;
  /** What the candidate asks about. */
  topics: Topic[];
  /** Whether the message voices a worry. */
  worried: boolean;
}

/** The language that a text is mostly in, as far as its script tells. */
export function languageOf(text: string): "zh" | "en" {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[a-z]{2,}/gi) > count(/\p{sc=Han}/gu) ? "en" : "zh";
}

/** Reads a case's input. */
export function turnOf(input: Input): Turn {
  const { candidateMessage: message, conversationHistory: history } = input;
  const plain = message.normalize("NFKC").toLowerCase();
  const topics = (Object.keys(TOPICS) as Topic[]).filter((topic) => TOPICS[topic].test(plain));
  const stage = STAGE_SIGNS.find(([, sign]) => sign.test(plain))?.[0] ??
    (topics.length > 0 ? "job_consultation" : "trust_building");
  const worried =
    /担心|怕|太[低少远累]|没有?经验|靠谱|骗|\b(worr\w+|afraid|too (low|far)|no experience|scam)\b/
      .test(plain);
  const voiceId = input.industryVoiceId;
  return { message, history, voiceId, language: languageOf(message), stage, topics, worried };
}
