// The benefits that the fact check knows, under the names that recruiters and sheets give them.
import { groupOf, type Mention, mentions, oneOfGroups, plain } from "./claim.ts";
import { offeredIn } from "./offers.ts";

/** The kinds that each name stands for. A longer name comes before one that it contains. */
const NAMES: [kinds: string[], name: RegExp][] = [
  [
    ["meals", "lodging"],
    /[包管]?(?:吃住|食宿)(?:全[包免]|都[包管])?|\b(?:room and board|board and lodging)\b/,
  ],
  [
    ["meal_allowance"],
    /[餐饭]补|(?:餐费|用餐|伙食|午餐|餐饮)(?:补[贴助]|津贴)|\bmeal (?:allowance|subsidy)/,
  ],
  [
    ["housing_allowance"],
    /[房住]补|(?:住房|租房|住宿|房租)(?:补[贴助]|津贴)|\b(?:housing|rent) (?:allowance|subsidy)/,
  ],
  [
    ["travel_allowance"],
    /车补|交通(?:补[贴助]?|津贴)|报销[^,。]{0,4}(?:[车路]费|交通费|打车)|(?:[车路]费|交通费|打车)[^,。]{0,4}(?:报销?|[全都]包)|\b(?:travel|transport) (?:allowance|subsidy)/,
  ],
  [
    ["night_allowance"],
    /夜班(?:[每一][次晚天]|另外?|额外|还|再|有|会|给|多)*(?:补(?![休班卡])[贴助]?|津贴)|\bnight (?:shift )?allowance/,
  ],
  [["heat_allowance"], /高温(?:补[贴助]|津贴|费)/],
  [["phone_allowance"], /话补|(?:话费|通讯)补[贴助]/],
  [
    ["meals"],
    /[包管供]你?(?:一[日天])?(?:[一两二三1-3]?[顿餐]饭?|[早午中晚][餐饭]|吃|饭|伙食)|(?:员工|工作)餐|(?<=免费|提供)(?:[一两三早午中晚]?餐(?![补费饮厅具])|吃饭|伙食)|(?:吃?饭|[三两]餐|伙食)(?=全?免费?|不[用花要]|管饱|自理|[要得需]{0,2}自己|[都全由是]*(?:公司|店里|我们)[的出管包])|食堂/,
  ],
  [["meals"], /\b(?:meals?|lunch(?:es)?)\b(?! break| time| rush| shift)|\bfree food\b|\bcanteen\b/],
  [
    ["lodging"],
    /[包管]住宿?|宿舍|住宿|住的地方|地方住|住处|(?<=安排|提供|免费)住(?![房院])|(?<=员工|提供|安排|免费)(?:的?房子|公寓|住房(?![补津公])|的房间)|住(?=的?(?:我们|公司|店里).{0,2}(?:解决|安排|负责)|的问题|[要得需]{0,2}自[己理])|\b(?:accommodations?|housing(?! fund)|dorm(?:itory|itories|s)?|lodging)\b/,
  ],
  [
    ["social_insurance"],
    /[三五六]险|社保|社会保险|[养医]保|养老保?险|(?<=[交缴买])(?:养老|医疗)|\bsocial (?:insurance|security)\b/,
  ],
  [["housing_fund"], /(?<=险)[一二两]金|(?:住房)?公积金|\b(?:housing|provident) fund\b/],
  [["insurance"], /(?<=[上交缴买有])保险/],
  [["accident_insurance"], /意外险|商业保?险|意外保险|\b(?:accident|health|medical) insurance\b/],
  [
    ["paid_leave"],
    /带薪[年休]?假|年假|\b(?:paid (?:annual )?(?:leave|holidays?|vacation)|annual leave)\b/,
  ],
  [["holidays_off"], /(?:节假日|法定假日?)(?:都|正常|全部?|照常)*(?:放假|休息?)/],
  [["paid_training"], /带薪培训|\bpaid training\b/],
  [["shuttle"], /(?<![末早晚夜头首这那一])班车|车接车送|\bshuttle\b/],
  [
    ["year_end_bonus"],
    /年终奖|年[底终末][^,。]{0,4}(?:奖金|红包|多发)|\b(?:year-end|annual) bonus\b/,
  ],
  [["attendance_bonus"], /[全满]勤奖?|\battendance bonus\b/],
  [["performance_bonus"], /绩效(?:奖金?)?|\bperformance bonus\b/],
  [["commission"], /提[成点]|佣金|\bcommission\b/],
  [["overtime_pay"], /加班(?:费|工资|补[贴助])|\b(?:overtime pay|paid overtime)\b/],
  [["festival_gifts"], /(?:节假?日|过[节年])(?:都|还|会|有|发)*(?:福利|礼[品物盒]|红包)/],
  [["birthday_gifts"], /生日(?:福利|礼[品物金]|红包)/],
  [["health_check"], /(?:免费|年度|定期|每年[^,。]{0,4})体检/],
  [["trips"], /(?:免费|员工|公费|带薪|年度|组织[^,。]{0,4})旅[游行]/],
  [["profit_share"], /分红|股[权份]|期权|\b(?:stock options?|profit[- ]shar\w+)/],
  [["seniority_bonus"], /工龄(?:奖|工资|补[贴助])/],
  [["referral_bonus"], /(?:推荐|内推|介绍)奖|\breferral bonus\b/],
  [["discount"], /员工(?:折扣|价|内购|优惠)|\b(?:staff|employee) discounts?\b/],
  [["advance"], /[预借]支|\b(?:salary|wage|pay) advances?\b/],
];
const ANY_NAME = oneOfGroups(NAMES.map(([, name]) => name));

/** A benefit that a text names. */
export interface BenefitMention {
  mention: Mention;
  kinds: string[];
  offered: boolean;
}

/** The benefits in {@link plain} `text`. Quotes come from `source`. */
export function benefitMentions(text: string, source: string = text): BenefitMention[] {
  const found = mentions(text, ANY_NAME, source);
  const offered = offeredIn(text, found);
  return found.map((mention, index) => {
    return { mention, kinds: NAMES[groupOf(mention)]![0], offered: offered[index]! };
  });
}

/** Each kind that one of a tenant's benefits names, and whether it is offered: 包吃不包住 has two. */
export function benefitsStatedIn(benefit: string): [kind: string, offered: boolean][] {
  return benefitMentions(plain(benefit)).flatMap(({ kinds, offered }) => {
    // Either kind of insurance bears out a plain 给上保险.
    const isInsured = offered && kinds.some((kind) => kind.endsWith("_insurance"));
    const stated = isInsured ? [...kinds, "insurance"] : kinds;
    return stated.map((kind): [string, boolean] => [kind, offered]);
  });
}
