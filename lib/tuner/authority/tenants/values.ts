// Reads a tenant's values as people type them, in a file or a cell: 22-26元/小时, 9点-14点, 18岁以上.
// Each reader gives undefined for what it cannot read for certain.
import { plain, TO } from "../facts/claim.ts";
import { CLOCK, faceValue, HOUR, readingsOf, SMALL } from "../facts/clock.ts";
import { endsOf, NUMERAL, valueOf } from "../facts/numerals.ts";
import { DAY_MINUTES, type Hours, type Period, PERIODS, type Range, showRange } from "./ranges.ts";

/** No value is longer. The limit also keeps the patterns below quick. */
const MAX_VALUE_LENGTH = 300;
const OLDEST = 100;
const YOUNGEST = 14;

const RANGE = new RegExp(`^(${NUMERAL})(?:${TO}(${NUMERAL}))?$`);
const YUAN = /人民币|元|块钱?|¥|(?<![a-z])(?:yuan|rmb|cny)\b/g;
/** Words around a sum that add no figure to it. */
const ASIDES =
  /\(\D*\)|\(已?包?含[^)]*\)|\+$|\/人|税[前后]|无责任?|底薪|基本工资|综合(?:薪资|工资|收入)?|保底|到手|约|左右|起$|以上$|:/g;
/** Whom or when one of several sums is for, as in 试用期18，转正20. */
const RATE_LABELS =
  /[兼全]职|试用期|实习期?|培训期|转正后?|[早中晚白夜]班|学生工?|社会工|新手|熟手|生手/g;
/** How often an allowance is paid, where that is no period of time. */
const EACH_TIME = /(?:\/|每|一) ?[次餐顿晚]/;
/** What an allowance is counted by. */
const PER =
  /(?:[/每一]|\bper |\ban? ) ?个?(小时|[时天日周月年班次餐顿晚]|hour|day|week|month|year)/;
/** The days on which a span of hours holds, when they stand just before it. */
const DAYS_BEFORE =
  /(?:工作日|周末|节假日|weekdays|weekends|(?:周|星期)[一二三四五六日天](?:[-~到至](?:周|星期)?[一二三四五六日天])?)(?=[ :]*$)/;
/** Words that make a count the least that is asked. As with 22元起, only the figure is kept. */
const AT_LEAST = /至少|最少|不[少低]于|≥|>=|at least|及?以上$|起$/g;
/** What is paid on top of a sum, as in 3000+提成500 and 5k·13薪. */
const EXTRAS = /(?:\+(?= ?[^\d\s])|[·+](?=\d\d薪))(.*)$/;
const BETWEEN_SUMS = /[;、\n或]|,(?!\d{3}(?!\d))/;
const PERIOD_WORDS: Record<Period, RegExp> = {
  hour: /时薪|(?:\/|每|一)?个?小时|\/ ?时|(?:\/|per|an) ?(?:hour|hr|h)\b|hourly/,
  day: /日薪|(?:\/|每|一) ?[天日班]|(?:\/|per|a) ?(?:day|d)\b|daily/,
  week: /周薪|(?:\/|每|一) ?周|(?:\/|per|a) ?(?:week|wk)\b|weekly/,
  month: /月薪|(?:\/|每|一) ?个?月|(?:\/|per|a) ?(?:month|mo)\b|monthly/,
  year: /年薪|(?:\/|每|一) ?年|(?:\/|per|a) ?(?:year|yr)\b|yearly|annual(?:ly)?/,
};
const SPAN = new RegExp(`(${CLOCK}|${HOUR})${TO}(次日|第二天)?(${CLOCK}|${HOUR})`, "g");
const EARLY_AND_LATE = new RegExp(`[朝早](${SMALL})晚(${SMALL})(?![\\d点:])`, "g");
/** Remarks on rest beside a shift, such as 午休1小时 and 月休4天. */
const BREAKS = /(?:[午月]休|休息) ?[\d.-]+ ?(?:个?小时|h\b|分钟|天)|[做上]\d休\d/g;

/** A value in one spelling, or empty when it is too long to be one. */
function spelled(typed: string): string {
  if (typed.length > MAX_VALUE_LENGTH) return "";
  return plain(typed).replace(/[-‐‑−–—]+/g, "-").trim();
}

function risingRange(text: string): Range | undefined {
  const [, low, high] = RANGE.exec(text.replace(/ +/g, " ").trim()) ?? [];
  if (low === undefined) return undefined;
  const [min, max] = endsOf(low, high);
  return min > 0 && min <= max && Number.isFinite(max) ? { min, max } : undefined;
}

/** The period that a text names, as 时薪 or 元/月 do. */
export function periodNamed(typed: string): Period | undefined {
  const text = spelled(typed);
  return PERIODS.find((period) => PERIOD_WORDS[period].test(text));
}

/** A sum in yuan, and its period if it names one. */
export interface Sum {
  amount: Range;
  period: Period | undefined;
}

/** Reads `22-26`, `22-26元/小时`, `月薪4-5千` or `¥4,000 a month`. */
export function readSum(typed: string): Sum | undefined {
  let text = spelled(typed).replace(EXTRAS, "");
  const period = periodNamed(text);
  if (period) text = text.replace(new RegExp(PERIOD_WORDS[period], "g"), " ");
  const amount = risingRange(text.replace(YUAN, "").trim().replace(ASIDES, ""));
  return amount && { amount, period };
}

/** The words after a sum that name what is paid on top of it. */
export function extrasIn(typed: string): string {
  return spelled(typed).split(BETWEEN_SUMS).map((sum) => EXTRAS.exec(sum)?.[1] ?? "").join(";");
}

/** Reads one sum or several, as in `兼职22元/小时；全职4000元/月`. */
export function readSums(typed: string): Sum[] | undefined {
  // 22,5 may be 22.5, or two sums.
  if (/\d[,，]\d\d?(?!\d)/.test(typed)) return undefined;
  const parts = spelled(typed)
    .replace(new RegExp(`[ /](?=(?:${RATE_LABELS.source}) ?\\d)`, "g"), ";")
    .replace(RATE_LABELS, "")
    .split(BETWEEN_SUMS);
  const sums = parts.filter((part) => part.trim()).map(readSum);
  return sums.length > 0 && sums.every((sum) => sum !== undefined) ? sums : undefined;
}

/** A sum with a name, such as a meal allowance. */
export interface Allowance {
  name: string;
  amount: Range;
  /** What it is counted by, as typed: 小时, 天, 餐. */
  per?: string;
}

/** Reads the sum of an allowance, such as `15元/天` or `每餐10元`. */
export function readAmount(typed: string): Omit<Allowance, "name"> | undefined {
  const amount = readSum(spelled(typed).replace(EACH_TIME, ""))?.amount;
  const per = PER.exec(spelled(typed))?.[1];
  return amount && (per ? { amount, per } : { amount });
}

/** An allowance's sum in a form that {@link readAmount} reads. */
export function amountAsTyped({ amount, per }: Allowance): string {
  return per ? `${showRange(amount)}元/${per}` : showRange(amount);
}

/** Reads `餐补15元/天` or `500元房补`. */
export function readAllowance(typed: string): Allowance | undefined {
  const [lead = ""] = /^(?:另有|有|每[天日月])+/.exec(spelled(typed)) ?? [];
  const text = spelled(typed).slice(lead.length);
  const nameFirst = /^([^\d¥:(]{2,30}?)[ :(]*((?:每[天日月次餐晚])?¥?\d[^)]*)\)?$/.exec(text);
  const nameLast = /^(\d[\d.-]*元(?:\/.)?)的?(\D{2,30})$/.exec(text);
  const name = nameFirst?.[1] ?? nameLast?.[2];
  const sum = readAmount(nameFirst?.[2] ?? nameLast?.[1] ?? "");
  const per = PER.exec(lead)?.[1];
  return name && sum ? { name, ...per && { per }, ...sum } : undefined;
}

/** Reads a count of hours or days that is at most `most`: `4-6`, `4-6小时` or `每周3到5天`. */
export function readCount(typed: string, most: number): Range | undefined {
  const units =
    /每[天日周]|一周|\/ ?[天日周]|个?小时|天|(?:a|per|\/) ?(?:day|week)|hours?|hrs?|h\b|days?/g;
  const range = risingRange(spelled(typed).replace(AT_LEAST, "").replace(units, ""));
  return range && range.max <= most ? range : undefined;
}

function spanBetween(from: string, to: string, nextDay: boolean): Range | undefined {
  if (faceValue(from) >= DAY_MINUTES || faceValue(to) > DAY_MINUTES) return undefined;
  const starts = readingsOf(from);
  const ends = readingsOf(to);
  const namesHalf = (time: string): boolean => /[早午晚夜晨]|[ap]m/.test(time);
  let min = starts[0]!;
  let end = ends[0]!;
  const hasColons = from.includes(":") && to.includes(":");
  const isStartCertain = namesHalf(from) || (starts.length === 1 && !hasColons);
  if (isStartCertain && !nextDay) {
    // In 下午2点到5点 the end is the next time that the clock shows five.
    end = ends.filter((at) => at > min).sort((a, b) => a - b)[0] ?? Math.min(...ends);
  } else if (namesHalf(to) && !nextDay) {
    min = starts.filter((at) => at < end).sort((a, b) => b - a)[0] ?? Math.max(...starts);
  } else if (!nextDay && !hasColons) {
    // 9-5 and 2点-5点 may be meant on either clock.
    const bothLookEarly = starts.length > 1 && ends.length > 1;
    if (bothLookEarly && (end < min || min < 6 * 60)) return undefined;
  }
  if (min === end) {
    return faceValue(to) === DAY_MINUTES && min === 0 ? { min, max: DAY_MINUTES } : undefined;
  }
  return { min, max: end < min ? end + DAY_MINUTES : end };
}

/**
 * Reads spans of the day, such as `早班 9点-14点 / 17：00－22：00`, in minutes since midnight.
 * One that ends on the next day has a `max` past 24 hours.
 */
export function readHours(typed: string): Hours[] | undefined {
  const text = spelled(typed)
    .replace(BREAKS, "")
    .replace(EARLY_AND_LATE, "早$1点-晚$2点")
    .replace(/(?<!\d)([0-2]\d)([0-5]\d) ?- ?([0-2]\d)([0-5]\d)(?!\d)/g, "$1:$2-$3:$4")
    .replace(/(?<=\d)时/g, "点")
    .replace(/(?<=\d)(?: ?: ?(?=\d\d)|\.(?=[03]0(?!\d)))/g, ":")
    .replace(/(?<=\d:\d\d):00/g, "");
  const spans = [...text.matchAll(SPAN)].map(({ 1: from = "", 2: nextDay, 3: to = "", index }) => {
    const span = spanBetween(from, to, nextDay !== undefined);
    const [days] = DAYS_BEFORE.exec(text.slice(0, index)) ?? [];
    return span && days ? { ...span, days } : span;
  });
  const hasStrayFigure = /\d/.test(text.replace(SPAN, ""));
  if (spans.length === 0 || hasStrayFigure) return undefined;
  return spans.every((span) => span !== undefined) ? spans : undefined;
}

/** Reads `18-50岁`, `18岁以上`, `50岁以下` or `不限`. An open end is 0 or Infinity. */
export function readAge(typed: string): Range | undefined {
  const text = spelled(typed)
    .replace(/[,;、 (]*(?:男女|性别)不限[,;、 )]*/, "")
    .replace(/[,;、 (]*(?:身体健康|形象好|吃苦耐劳|[均都即皆]可以?)[,;、 )]*/g, "")
    .replace(/^成年人?$/, "18以上")
    .replace(/周?岁|年龄|years?(?: old)?|\bage[sd]?\b|\(含\)/g, "")
    .replace(/^(\d+) ?以上[,、 ]*(\d+) ?以[下内]$/, "$1-$2")
    .trim();
  if (/^(不限|无限制|无要求|any|no limit|none)$/.test(text)) return { min: 0, max: Infinity };
  const bound = (form: RegExp): number => valueOf(form.exec(text)?.slice(1).find(Boolean) ?? "0");
  const least = bound(
    /^(?:年?满|≥|>=|at least|over) ?(\d+)(?:以上)?$|^(\d+) ?(?:及?以上|\+|and over|or older)$/,
  );
  const most = bound(
    /^(?:不超过|≤|<=|up to|under) ?(\d+)$|^(\d+) ?(?:及?以[下内]|and under|or younger)$/,
  );
  if (least >= YOUNGEST && least <= OLDEST) return { min: least, max: Infinity };
  if (most >= YOUNGEST && most <= OLDEST) return { min: 0, max: most };
  const range = risingRange(text);
  // One figure alone could be either limit.
  const isSound = range && range.min < range.max && range.min >= YOUNGEST && range.max <= OLDEST;
  return isSound ? range : undefined;
}

/** How often wages are paid. */
export type PayCycle = "day" | "week" | "fortnight" | "month";

/** When wages are paid. */
export interface Payday {
  /** As it was typed. */
  text: string;
  cycles: PayCycle[];
  /** Days of the month. The month's end is 31. */
  days: number[];
}

const CYCLE_WORDS: [PayCycle, RegExp][] = [
  ["day", /日结|现结|当[天日]|次日|每[天日]|按[天日]|daily|same day/],
  ["week", /周结|每周|按周|次周|weekly|(?:every|each) (?:week|\w+day)/],
  ["fortnight", /半个?月|两周|fortnight|two weeks/],
  ["month", /(?<!半)月结|[每次当下按]个?月|月[初中底末]|month/],
];

/** Reads `每月15号`, `日结`, `周结或月结` or `monthly on the 25th`. */
export function readPayday(typed: string): Payday | undefined {
  const offered = spelled(typed).replace(/(?:不|无|\bno\b|\bnot\b)[^,;、()]*/g, "");
  const dayOfMonth = /(\d+|[一二三四五六七八九十]{1,3}) ?(?:[号日](?!结)|st|nd|rd|th)|^(\d+)$/g;
  const days = [...offered.matchAll(dayOfMonth)].map(([, day, bare]) => valueOf(day ?? bare!));
  const [, from, to] = /(\d\d?)[号日]? ?[-~到至] ?(\d\d?) ?[号日]/.exec(offered) ?? [];
  for (let day = Number(from); day < Number(to); day++) days.push(day);
  if (/月[底末]|end of (?:the |each )?month/.test(offered)) days.push(31);
  if (days.length === 0 && /月[初中]/.test(offered)) days.push(offered.includes("月初") ? 1 : 15);
  if (days.some((day) => day < 1 || day > 31)) return undefined;
  const cycles = CYCLE_WORDS.filter(([, words]) => words.test(offered)).map(([cycle]) => cycle);
  if (days.length === 2 && /[和及与、]|and/.test(offered)) cycles.push("fortnight");
  if (days.length > 0 && !cycles.includes("month")) cycles.push("month");
  return cycles.length > 0 ? { text: typed.trim(), cycles, days } : undefined;
}
