// What the headings of a sheet of shops mean.
import { benefitsStatedIn } from "../../facts/benefit_names.ts";
import type { Period } from "../ranges.ts";
import { periodNamed } from "../values.ts";

/** What a column can hold. `benefit` and `allowance` are one each, named by the heading. */
export type Field =
  | "shop"
  | "aliases"
  | "city"
  | "district"
  | "address"
  | "job"
  | "employment"
  | "pay"
  | "allowances"
  | "allowance"
  | "benefits"
  | "benefit"
  | "shifts"
  | "interviews"
  | "hours_per_day"
  | "days_per_week"
  | "weekends_off"
  | "rest"
  | "age"
  | "payday";

/** What a heading says of its column. */
export interface Meaning {
  field: Field;
  /** For pay, the period that the heading names. */
  period?: Period;
  /** Set when the column holds one end of a range, as 最低时薪 and 下班时间 do. */
  end?: "low" | "high";
}

/** The first that fits a heading wins. */
const HEADINGS: [Field, RegExp][] = [
  [
    "shop",
    /^(所属|所在|工作|招聘|用人|用工)?((门店|店铺|分店|店面|餐厅|酒店|网点|站点|校区|场馆|店)\/?){1,2}(名[称字]?|全称)?$|^(shop|store|branch|outlet|site|restaurant)(name)?$/,
  ],
  ["aliases", /^(门店)?(别名|简称|又名|俗称)$|^(alias(es)?|othernames?)$/],
  ["city", /^(所在|所属|工作|门店)?(城市|地?市)(名称?)?$|^(city|town)$/],
  [
    "district",
    /^(所在|所属)?(行政区[域划]?|城区|区域?|区\/?县|县\/?区|地区)$|^(district|area|county)$/,
  ],
  ["interviews", /^面试(时间段?|时段|安排)?$|^interview(s|times?|hours)?$/],
  [
    "address",
    /^(?!面试|邮|网|培训|宿舍|住).{0,6}(地址|地点|位置)$|^店址$|^(street|shop|store|full)?(address|location)$/,
  ],
  [
    "employment",
    /^(用工|工作|岗位|招聘|雇佣)(类型|性质|形式|方式)$|^(全职?\/?兼职|兼职?\/?全职)$|^(employment|job|contract)type$/,
  ],
  [
    "job",
    /^(招聘|在招|招募|需求|空缺)?(岗位|职位|工种|职务)(名称?)?$|^(job|position|role|vacancy)(s|title|name)?$|^title$/,
  ],
  [
    "payday",
    /发薪|发工资|结算|结薪|(工资|薪资)(发放|日$)|^发放(日期?|时间)$|^pay(days?|dates?|cycle|frequency|schedule)$/,
  ],
  ["age", /年龄|^(min(imum)?|max(imum)?)?age(s|range|limits?|requirement)?$/],
  ["weekends_off", /^(是否)?(周末)?双休$|^周末(是否)?休息$|^weekendsoff$/],
  ["rest", /^(每?[月周]休息?|休息|休假|排休|公休)(日|天数?|安排|制度|方式)?$/],
  ["days_per_week", /^(每|一)?周.{0,4}天数?$|^(出勤|工作|上班)天数$|^days(a|per|\/)week$/],
  [
    "hours_per_day",
    /^(每[天日班]|日)?(工时|(工作|上班)?时长|(工作)?小时数)$|^hours(a|per|\/)day$|^dailyhours$/,
  ],
  [
    "shifts",
    /班次|排班|^[早中午晚夜白]班(时间|时段)?$|^(工作|上班|下班|上下班|开始|结束|作息|出勤)(时间段?|时段)$|^时间?段$/,
  ],
  [
    "shifts",
    /^shifts?(times?|hours|start|end|\d)?$|^(work(ing)?)?hours$|^schedule$|^(start|end)time$/,
  ],
  ["benefits", /福利|^(食宿|吃住)(情况|安排)$|^(benefits?|perks)$/],
  ["allowances", /^(其他|各项)?(补贴|津贴|补助|奖金)$|^(allowances?|bonus(es)?)$/],
  [
    "pay",
    /[时日周月年底]薪|小时单价|工资|薪[资酬水]|待遇|报酬|收入|^(min|max|base|hourly|daily|weekly|monthly|annual|yearly)*(pay|wages?|salary|rate)/,
  ],
];
const LOW_END = /最[低小]|下限|^(上班|开始)时间$|^min|start/;
const HIGH_END = /最[高大]|上限|^(下班|结束)时间$|^max|end(time)?$/;
const SUM_OF_MONEY = /[补奖贴]|加班|allowance|bonus/;
/** Remarks on pay, and rates for special days. Read as pay, those would widen the everyday range. */
const NOT_PAY = /备注|说明|结构|构成|单位$|类型|方式|加班|节假日|法定|holiday|overtime|notes?$/;
/** Headings that ask whether meals are given, without naming the benefit. */
export const MEALS_HEADING = /^(餐食|吃饭|用餐|伙食)$/;

/** A heading without its remark in brackets. */
export function withoutRemark(heading: string): string {
  return heading.replace(/[(（[【].*/s, "").trim();
}

function fieldOf(heading: string): Field | undefined {
  const known = HEADINGS.find(([, pattern]) => pattern.test(heading))?.[0];
  if (known && !(known === "pay" && NOT_PAY.test(heading))) return known;
  if (MEALS_HEADING.test(heading) || heading === "保险") return "benefit";
  // Headings come without spaces, and English benefits are known as separate words.
  const spaced = heading.replace(/(?<=[a-z])(allowance|bonus|insurance|meals)$/, " $1");
  if (benefitsStatedIn(spaced).length === 0) return undefined;
  return SUM_OF_MONEY.test(heading) ? "allowance" : "benefit";
}

function endOf(heading: string): Meaning["end"] {
  if (LOW_END.test(heading)) return "low";
  return HIGH_END.test(heading) ? "high" : undefined;
}

/** What other trades call a shop. Beside a column of shops, these mean something else. */
const OTHER_WORKPLACE =
  /^(?:所属|所在|工作|招聘|用人|用工)?(?:[药书饭]店|影[城院]|项目点?|仓库?|驿站|营业[点厅部]|分[部院园馆校]|诊所|药房|超市|卖场|商场|专柜|园区|工厂|厂区|场地|会所|中心)(?:名[称字]?)?$|^(?!.*(?:品牌|公司|企业|客户|人|员|长|部门|银行))\p{sc=Han}{0,4}名称$/u;

/** Whether a plain heading may name the shops, in a sheet that has no column called 门店 or the like. */
export function mayNameShops(heading: string): boolean {
  return !meaningOf(heading) && OTHER_WORKPLACE.test(withoutRemark(heading));
}

/** A heading is a name. Anything longer is a title or a value. */
const MAX_HEADING_LENGTH = 24;

/** What a plain heading means, or undefined when it is not known. */
export function meaningOf(heading: string): Meaning | undefined {
  const name = withoutRemark(heading);
  const isValueOrTitle = name.length > MAX_HEADING_LENGTH || /\d\d|表$/.test(name);
  // A heading in two languages, such as 门店 Store, is known by its Chinese half.
  const chinese = name.replace(/(?<=\p{sc=Han})\/?[a-z]{3,}$|^[a-z]{3,}\/?(?=\p{sc=Han})/u, "");
  const field = isValueOrTitle ? undefined : fieldOf(chinese);
  if (!field) return undefined;
  const period = field === "pay"
    ? periodNamed(heading.replace(/per(?=[a-z])/, " per "))
    : undefined;
  const hasEnds = field === "pay" || field === "age" || field === "shifts";
  return { field, period, end: hasEnds ? endOf(chinese) : undefined };
}
