// Finds what a reply says of when wages are paid, and holds it against the tenant's pay days.
import { openingsOf } from "../tenants/openings.ts";
import type { PayCycle, Payday } from "../tenants/values.ts";
import {
  type Claim,
  denied,
  groupOf,
  type Mention,
  mentions,
  oneOfGroups,
  onlyRaised,
} from "./claim.ts";
import { SMALL } from "./clock.ts";
import { valueOf } from "./numerals.ts";
import { offeredIn } from "./offers.ts";
import { factsShown, type Reading, statusIn } from "./scope.ts";

const CYCLES: [PayCycle, RegExp][] = [
  [
    "day",
    /(?<![\d号生节])日结(?![束果])|现结|(?:当[天日场]|现场|次日|每天|按[天日]|一[天日]一|[做干]完活?|下班)(?:就|都|马上|立[马刻即]|直接)*能?给?你?(?:结(?![束果婚])|[发领拿给](?:工资|薪|钱)|到账)|一天(?:结|一发|发一次)|(?<=(?:工资|薪水).{0,3})(?:当天|每天|天天)就?[发给]|\b(?:pay|paid)(?: you| out)? (?:daily|every day|the same day)|\b(?:daily|same-day) pay(?:outs?|ments?)?\b(?! is \d| of)/,
  ],
  [
    "week",
    /周结(?![束果])|一(?:周|个?星期)(?:[结发]一次|一发)|(?:每周.?|按周|一周一|每个?星期.?)都?(?:结(?![束果婚])|发(?:一次)?(?:工资|薪|钱))|(?<=工资.{0,3})(?:每周.?|按周)发|\b(?:pay|paid)(?: you| out)? (?:weekly|every (?:week|friday))|\bweekly pay(?:outs?|ments?)?\b(?! is \d| of)/,
  ],
  [
    "fortnight",
    /(?:半个?月|两周)(?:一?结|一发|发一次)|\b(?:pay|paid) (?:fortnightly|every two weeks)/,
  ],
  [
    "month",
    /月结(?![束果])|(?:按月|一个?月一)[结发]|\b(?:pay|paid)(?: you| out)? (?:monthly|once a month|every month)/,
  ],
];
const ANY_CYCLE = oneOfGroups(CYCLES.map(([, words]) => words));
const DAY_OF_MONTH = new RegExp(
  String.raw`(${SMALL}) ?(?:号(?!线|[楼店门口])|日(?!结))|\b(\d\d?)(?:st|nd|rd|th)\b|月[初中底末]`,
  "g",
);
const PARTS_OF_MONTH: Record<string, [first: number, last: number]> = {
  月初: [1, 10],
  月中: [10, 20],
  月底: [25, 31],
  月末: [25, 31],
};
const PAID =
  /发(?:工资|薪|钱|放|饷)|结(?:算|工资|薪)|到账|打卡里|出粮|开(?:支|工资)|\b(?:pay ?day|paid|pay|wages|salary)\b/;

/** Whether a date is the day on which wages come, and not a house number or an interview. */
function isPayday({ before, after, lead }: Mention): boolean {
  if (/[路街道巷段弄] ?$/.test(before) || /^ floor/.test(after)) return false;
  if (/入职|面试|报到|上班|\b(?:start|interview)/.test(after.slice(0, 4))) return false;
  const speaksOfWages = /工资|薪|月结|\b(?:pay|paid)/.test(lead);
  const isBare = /^ ?(?:(?:一般|固定|都)?是?[每次下]个?月的?|on the )?$/.test(before);
  return PAID.test(before.slice(-24)) || PAID.test(after.slice(0, 8)) ||
    (/工资|薪水/.test(before) && /月/.test(before)) ||
    (/^(?:左右|[之以]?前|准时|按时|统一)*[发结]/.test(after) &&
      (speaksOfWages || /月/.test(before))) ||
    (speaksOfWages && isBare && after === "");
}

/** What a reply says of pay days. */
export function paydayClaims({ text, source, tenant, scopeOf }: Reading): Claim[] {
  const all = openingsOf(tenant);

  function claim(mention: Mention, fits: (payday: Payday) => boolean, isLure = false): Claim {
    const scope = scopeOf(mention);
    const keepsNone = all.every(({ payday }) => payday === undefined);
    // Quick pay is the commonest false lure. A tenant that lists such terms would have listed it.
    const wouldBeListed = isLure && all.some(({ benefits, age }) => benefits.length > 0 || age);
    return {
      kind: "payday",
      quote: mention.quote,
      status: statusIn(scope, ({ payday }) => payday ? [payday] : [], fits),
      onlyNoted: keepsNone && !wouldBeListed,
      expected: (t) => factsShown(scope, ({ payday }) => payday ? [t.payday(payday.text)] : []),
    };
  }

  const cycles = mentions(text, ANY_CYCLE, source);
  const offered = offeredIn(text, cycles);
  const cycleClaims = cycles.flatMap((mention, index) => {
    if (onlyRaised(mention)) return [];
    const cycle = CYCLES[groupOf(mention)]![0];
    if (offered[index]) {
      return [claim(mention, ({ cycles }) => cycles.includes(cycle), cycle !== "month")];
    }
    const denial = claim(mention, ({ cycles }) => !cycles.includes(cycle));
    return denial.status === "unsupported" ? [] : [denial];
  });
  const dayClaims = mentions(text, DAY_OF_MONTH, source)
    .filter((mention) => isPayday(mention) && !denied(mention) && !onlyRaised(mention))
    .map((mention) => {
      const [whole, inChinese, inEnglish] = mention.match;
      const day = valueOf(inChinese ?? inEnglish ?? "0");
      const [first, last] = PARTS_OF_MONTH[whole] ?? [day, day];
      return claim(mention, ({ days }) => days.some((each) => each >= first && each <= last));
    });
  return [...cycleClaims, ...dayClaims];
}
