// What a candidate's message is about, as far as its keywords tell.
import type { Catalogue } from "../../locales/catalogue.ts";

/** A stage of a conversation. */
export type Stage = keyof Catalogue["samples"]["stages"];

const TOPICS = {
  pay:
    /(?<![发带])薪(?!日)|(?<![发押压结])工资(?!.{0,5}[发结]|押|压)|待遇|收入|报酬|多少钱|多钱|多少一|几块|[挣赚]|补贴|提成|一个?(小时|月|天)(给|能拿|有)?多少|\b(pay(?! ?day)|pays|salary|wages?|earn|rate|money|how much)\b/,
  place:
    /在哪|哪里|哪儿|哪个区|哪些店|地[址点方]|位置|附近|远[不吗]|地铁|公交|怎么[走去]|有.{0,6}店|\b(where|locat\w+|address|near\w*|branch\w*|shops? in|stores? in|metro|subway)\b/,
  hours:
    /几点|(上班|工作)时间|班次|[排早晚夜白加倒]班|工时|几个?小时|几天|休息|[双单调月]休|请假|周末|节假日|\b(hours|shifts?|schedule|what time|weekends?|days a week|overtime|days? off)\b/,
  interview: /面试|面谈|\binterview/,
  jobs:
    /岗位|职位|做什么|干[什啥嘛]|做啥|工作内容|招什么|累[不吗]|\b(positions?|roles?|duties|what jobs?|openings)\b/,
  benefits:
    /福利|[包管][吃住饭餐]|吃住|食宿|宿舍|住宿|住的地方|员工餐|[五三]险|社保|保险|公积金|[餐饭房车]补|全勤|奖金|年终|年假|班车|\b(benefits?|perks|meals?|accommodation|housing|dorm\w*|insurance|bonus)\b/,
  payday:
    /[日周月现]结|[发押压结](工资|薪|钱)|工资.{0,5}[发结押压]|几号发|[怎咋]么?结|结算|预支|当天结|\b(pay ?day|paid)\b/,
  age:
    /[\d十多几一二三四五六七八九]\s?周?岁|年[龄纪]|岁数|多大(?!的?(店|面积))|成年|我(今年|都|已经|才|刚)?满?\d\d(?![\d点号块元:])|\d[05]后|退休|\b(years old|age|how old|too (old|young)|minors?|i['’]?m \d\d|i am \d\d)\b/,
};

const REQUIREMENTS =
  /经验|学历|文凭|学生|[暑寒]假工|健康证|身份证|要求|条件|没[做干]过|新手|小白|[男女][生的]?(要|招|可以|能)|[要招][男女]|纹身|身高|宝妈|\b(experience|student|require\w*|qualif\w+|certificate|degree)\b/;

/** The first that fits a message gives its stage. */
const STAGE_SIGNS: [Stage, RegExp][] = [
  [
    "onboard_followup",
    /入职|报到|到岗|上岗|面试.{0,2}过了|(什么时候|啥时候|哪天)(能|可以)(开始|来)?上班|\b(onboard\w*|first day|start date|when (can|do) i start)\b/,
  ],
  ["interview_scheduling", TOPICS.interview],
  ["private_channel", /微信|联系方式|电话|手机号|加个?v|\b(wechat|vx|wx|phone|contact)\b/],
  ["qualify_candidate", TOPICS.age],
  ["qualify_candidate", REQUIREMENTS],
];

/** A subject that candidates ask about. */
export type Topic = keyof typeof TOPICS;

/** The subjects that a message asks about. */
export function topicsIn(message: string): Topic[] {
  const plain = message.normalize("NFKC").toLowerCase();
  return (Object.keys(TOPICS) as Topic[]).filter((topic) => TOPICS[topic].test(plain));
}

/** The stage that a message points to. */
export function stageByKeywords(message: string): Stage {
  const plain = message.normalize("NFKC").toLowerCase();
  return STAGE_SIGNS.find(([, sign]) => sign.test(plain))?.[0] ??
    (topicsIn(message).length > 0 ? "job_consultation" : "trust_building");
}
