// Finds clock times and amounts of work in a reply and holds them against the tenant's hours.
import { DAY_MINUTES, type Range, showHours, showRange } from "../tenants/ranges.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { type Claim, denied, type Mention, mentions, statusAmong, TO, within } from "./claim.ts";
import { NUMERAL, valueOf } from "./numerals.ts";

const NOON = 12 * 60;
const SMALL = String.raw`(?:(?<![\d.])\d\d?|[零一二两三四五六七八九十]{1,3})`;
const DAY_PART = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚";
const MERIDIEM = String.raw` ?[ap]m\b`;
const HOUR = `(?:(?:${DAY_PART}) ?)?${SMALL}`;
const CLOCK = String
  .raw`${HOUR}(?::[0-5]\d(?!\d)(?:${MERIDIEM})?| ?点(?:钟|半|[一三]刻|[0-5]\d分?|${SMALL}分)?|${MERIDIEM}| o['’]clock)`;
const TIMES = new RegExp(
  `(${CLOCK}|${HOUR})${TO}(?:次日)?(${CLOCK})|(${CLOCK})|[朝早](${SMALL})晚(${SMALL})`,
  "g",
);
const AMOUNT = new RegExp(
  `(${NUMERAL})(?:${TO}(${NUMERAL}))? ?(?:(个?半?小时|个钟|hours?\\b|hrs?\\b)|天|days?\\b)`,
  "g",
);
const WEEKENDS =
  /双休|周末(?:都|可以)?(?:休息|不用?上班)|weekends? (?:are )?(?:off|free)|no weekend (?:work|shifts)/g;
const ROTA = /[做上]([一二两三四五六1-6])休([一二两三四五六1-6])/g;
const INTERVIEW = /面试|面谈|interview/;
const WORK = /班|工作|\b(shifts?|work\w*|starts?|ends?|finish\w*)\b/;

/** The minutes since midnight that a time can mean: two, if it does not say which half of the day. */
function readings(time: string): number[] {
  const [, hour = "", rest = ""] = new RegExp(`(${SMALL})(.*)`).exec(time)!;
  const minutes = rest.includes("半") ? 30 : valueOf(new RegExp(SMALL).exec(rest)?.[0] ?? "0");
  const at = valueOf(hour) * 60 + minutes * (rest.includes("刻") ? 15 : 1);
  if (/晚|夜/.test(time) && (at >= NOON && at < NOON + 60 || at < 5 * 60)) return [at % NOON];
  if (/下午|晚|夜|pm/.test(time) || (time.includes("中午") && at < 3 * 60)) {
    return [at % NOON + NOON];
  }
  if (/凌晨|早|上午|am/.test(time)) return [at % NOON];
  return at > NOON + 59 || /^0\d|中午/.test(time)
    ? [at % DAY_MINUTES]
    : [at, (at + NOON) % DAY_MINUTES];
}

function holds(span: Range, time: number): boolean {
  return [time, time + DAY_MINUTES].some((at) => at >= span.min && at <= span.max);
}

function timeClaim(mention: Mention, tenant: Tenant): Claim[] {
  const { match: [whole, from, to, single, morning, evening], before, after, lead, quote } =
    mention;
  // 早一点 is "a bit earlier", and 两点建议 is "two suggestions".
  if (
    /^[早晚]?一点$/.test(whole) ||
    (/^[两二三]点$/.test(whole) && !/^ ?(到|来|见|前|后|面试|[上下]班|开始)/.test(after))
  ) return [];
  const [starts, ends] = [from ?? single ?? `早${morning}`, to ?? (evening && `晚${evening}`)]
    .map((time) => time ? readings(time) : undefined) as [number[], number[] | undefined];
  const about = [before + after, lead].find((words) => INTERVIEW.test(words) || WORK.test(words)) ??
    "";
  const [interview, work] = [INTERVIEW.test(about), WORK.test(about) && !INTERVIEW.test(about)];
  const shifts = interview ? [] : tenant.shifts;
  const interviews = work ? [] : tenant.interviews;
  const fits = (span: Range): boolean => {
    const [opens, closes] = [
      starts.includes(span.min),
      (ends ?? starts).includes(span.max % DAY_MINUTES),
    ];
    if (!shifts.includes(span)) {
      return [starts, ends ?? starts].every((all) => all.some((at) => holds(span, at)));
    }
    if (ends) return opens && closes;
    if (
      /^ ?就?(能|可以)?(下班|结束)/.test(after) ||
      /(ends?|finish\w*|until|off)( at)? $/.test(before)
    ) return closes;
    if (/^ ?才?(上班|开始)/.test(after) || /(starts?|begins?)( at)? $/.test(before)) return opens;
    return opens || closes;
  };
  const expected: Claim["expected"] = (t) => [
    ...shifts.length > 0 ? [t.shifts(t.list(shifts.map(showHours)))] : [],
    ...interviews.length > 0 ? [t.interviews(t.list(interviews.map(showHours)))] : [],
  ];
  return [{
    kind: "schedule",
    quote,
    status: statusAmong([...shifts, ...interviews], fits),
    expected,
  }];
}

function amountClaim({ match, before, after, quote }: Mention, tenant: Tenant): Claim[] {
  const [whole, low = "", high = low, inHours] = match;
  const daily =
    /(每天|一天|每日|每班|每次|daily|each day|shifts? (is|are|lasts?))[^\d]{0,8}$/.test(before) ||
    /^ ?(\/[天日]|[一每]天|(a|per|each) (day|shift)|daily)/.test(after);
  const weekly = /(每周|一周|每星期|each week)[^\d]{0,8}$/.test(before) ||
    /^ ?(\/周|[一每]周|(off )?(a|per|each) week)/.test(after);
  // 一天 and 一小时 mostly mean "per day" and "per hour".
  const rate = /^(一天|一个?小时)$/.test(whole) && !/[上做干休需要作]班?$/.test(before);
  if (rate || !(inHours ? daily : weekly)) return [];
  const half = inHours?.includes("半") ? 0.5 : 0;
  const said = { min: valueOf(low) + half, max: valueOf(high) + half };
  const resting = /休息?$/.test(before.trim()) || /^ ?(休|off)/.test(after);
  if (resting && inHours) return [];
  const amount = resting ? { min: 7 - said.max, max: 7 - said.min } : said;
  const fact = inHours ? tenant.hours_per_day : tenant.days_per_week;
  const status = statusAmong(fact ? [fact] : [], (range) => within(amount, range));
  const expected: Claim["expected"] = (t) =>
    fact ? [(inHours ? t.hoursPerDay : t.daysPerWeek)(showRange(fact))] : [];
  return [{ kind: "schedule", quote, status, expected }];
}

/** 做五休二: so many days on, so many off. */
function rotaClaim({ match, quote }: Mention, { days_per_week: days }: Tenant): Claim[] {
  const [on, off] = [valueOf(match[1]!), valueOf(match[2]!)];
  const perWeek = 7 * on / (on + off);
  const facts = days ? [days] : [];
  const status = statusAmong(facts, (fact) => within({ min: perWeek, max: perWeek }, fact));
  return [{
    kind: "schedule",
    quote,
    status,
    expected: (t) => facts.map(showRange).map(t.daysPerWeek),
  }];
}

function weekendClaim({ quote }: Mention, { weekends_off: off }: Tenant): Claim[] {
  const facts = off === undefined ? [] : [off];
  const status = statusAmong(facts, (fact) => fact);
  return [{ kind: "schedule", quote, status, expected: (t) => facts.map(t.weekends) }];
}

/** The times that `text` states. It is `source` in plain form, and as long. */
export function scheduleClaims(text: string, source: string, tenant: Tenant): Claim[] {
  const readers = [[TIMES, timeClaim], [AMOUNT, amountClaim], [ROTA, rotaClaim], [
    WEEKENDS,
    weekendClaim,
  ]] as const;
  return readers.flatMap(([pattern, read]) =>
    mentions(text, pattern, source).flatMap((mention) =>
      denied(mention) ? [] : read(mention, tenant)
    )
  );
}
