// Finds clock times and amounts of work in a reply and holds them against the tenant's hours.
import type { Opening } from "../tenants/openings.ts";
import {
  DAY_MINUTES,
  type Range,
  showHours,
  showRange,
  spanOf,
  within,
} from "../tenants/ranges.ts";
import { ROTA, weekOfMonth, weekOfRota } from "../tenants/rest.ts";
import type { Text } from "../../locales/authority_words.ts";
import { type Claim, denied, type Mention, mentions, onlyRaised, TO } from "./claim.ts";
import { CLOCK, HOUR, readingsOf, SMALL } from "./clock.ts";
import { NUMERAL, valueOf } from "./numerals.ts";
import { offeredIn } from "./offers.ts";
import { factsShown, type Reading, type Scope, statusIn } from "./scope.ts";

const TIMES = new RegExp(
  `(${CLOCK}|${HOUR})${TO}(?:次日)?(${CLOCK})|(${CLOCK})|[朝早](${SMALL})晚(${SMALL})`,
  "g",
);
const AMOUNT = new RegExp(
  `(${NUMERAL})(?:${TO}(${NUMERAL}))? ?(?:(个?半?小时|个钟|hours?\\b|hrs?\\b)|天|(?<=[来上到].)次|days?\\b)`,
  "g",
);
const WEEKENDS =
  /双休|(?:周末|周六[和、]?周?[日天])(?:两天|都|可以|正常)*(?:休息?|放假|不用?上班|不用来)|weekends? (?:are )?(?:off|free)|no weekend (?:work|shifts)/g;
const DAYS_OFF_A_MONTH = new RegExp(
  `月(?:可以|能|有)?休息? ?(${SMALL})(?:${TO}(${SMALL}))? ?天|单休`,
  "g",
);
const ANY_TIME =
  /想几点.{1,2}就几点|想来就来|随时来随时走|(?:上班|工作)时间(?:很|完全|非常)?自由|(?:上班|工作)时间(?:完全|都|可以)*(?:随你|由?你?自己)(?:定|安排)|\bset your own hours\b/g;
const NO_LATE_SHIFTS =
  /(?:不用|不需要?|无需|没有?|无|不)(?:[上排值]?[晚夜]班|[熬值]夜|通宵)|[长纯只][上有]?白班|\bno (night|evening|late) shifts?/g;
/** A time that is the recruiter's own, or the shop's opening hours. */
const NOT_WORKING_TIME =
  /答复|回复|回[你您电]|联系|通知|电话|消息|发[给你您]|告诉|营业|打烊|\b(?:call|text|message|reply|get back|opens?|closes?)\b/;
const INTERVIEW = /面试|面谈|interview/;
const WORK = /班|工作|\b(shifts?|work\w*|starts?|ends?|finish\w*)\b/;

const ENDS_AFTER = /^ ?就?(能|可以)?(下班|结束)/;
const ENDS_BEFORE = /(ends?|finish\w*|until|off)( at)? $|(?:[上做干班]到|下班(?:时间)?[是在]?)$/;
const STARTS_AFTER = /^ ?才?(上班|开始)/;
const STARTS_BEFORE = /(starts?|begins?)( at)? $/;
const DAILY_BEFORE = /(每天|一天|每日|每班|每次|daily|each day|shifts? (is|are|lasts?))[^\d]{0,8}$/;
const DAILY_AFTER = /^ ?(工作制|制|\/[天日]|[一每]天|(a|per|each) (day|shift)|daily)/;
const WEEKLY_BEFORE = /(每周|一周|每个?星期|一个?星期|each week)[^\d]{0,8}$/;
const WEEKLY_AFTER = /^ ?(\/周|[一每]周|(off )?(a|per|each) week)/;

/** Reads one kind of mention. It gives no claim when the words turn out to say nothing of work. */
type Reader = (mention: Mention, scopeOf: Reading["scopeOf"]) => Claim | undefined;

/** The readings of a time, or of the two ends of a span. */
interface SaidTime {
  starts: number[];
  ends: number[] | undefined;
}

function saidTime({ match }: Mention): SaidTime {
  const [, from, to, single, morning, evening] = match;
  const end = to ?? (evening && `晚${evening}`);
  return {
    starts: readingsOf(from ?? single ?? `早${morning}`),
    ends: end ? readingsOf(end) : undefined,
  };
}

/** 早一点 is "a bit earlier", and 两点建议 is "two suggestions". */
function isFigureOfSpeech({ match: [whole], after }: Mention): boolean {
  if (/^[早晚]?一点$/.test(whole)) return true;
  return /^[两二三]点$/.test(whole) && !/^ ?(到|来|见|前|后|面试|[上下]班|开始)/.test(after);
}

/** An interview may be at any time within its hours. */
function fitsInterview({ starts, ends = starts }: SaidTime, hours: Range): boolean {
  const isInside = (time: number): boolean =>
    [time, time + DAY_MINUTES].some((at) => at >= hours.min && at <= hours.max);
  return starts.some(isInside) && ends.some(isInside);
}

/** A time of work must be a shift's start or its end. */
function fitsShift({ starts, ends }: SaidTime, shift: Range, { before, after }: Mention): boolean {
  const opens = starts.includes(shift.min);
  const closes = (ends ?? starts).includes(shift.max % DAY_MINUTES);
  if (ends) return opens && closes;
  if (ENDS_AFTER.test(after) || ENDS_BEFORE.test(before)) return closes;
  if (STARTS_AFTER.test(after) || STARTS_BEFORE.test(before)) return opens;
  return opens || closes;
}

const timeClaim: Reader = (mention, scopeOf) => {
  if (isFigureOfSpeech(mention)) return undefined;
  const { before, after, lead, quote } = mention;
  const clause = before + after;
  if (NOT_WORKING_TIME.test(clause) && !INTERVIEW.test(clause) && !WORK.test(clause)) {
    return undefined;
  }
  if (/(?:^|[^\p{sc=Han}])我(?:今天|一般|是)?$/u.test(before) && ENDS_AFTER.test(after)) {
    return undefined;
  }
  const scope = scopeOf(mention);
  const said = saidTime(mention);
  const about = [clause, lead].find((words) => INTERVIEW.test(words) || WORK.test(words));
  const isInterview = INTERVIEW.test(about ?? "");
  const isWork = about !== undefined && !isInterview;
  const shiftsOf = ({ shifts }: Opening): Range[] => isInterview ? [] : shifts;
  const interviewsOf = ({ interviews }: Opening): Range[] => isWork ? [] : interviews;
  const fitsOf = (opening: Opening): boolean[] => [
    ...shiftsOf(opening).map((shift) => fitsShift(said, shift, mention)),
    ...interviewsOf(opening).map((hours) => fitsInterview(said, hours)),
  ];
  const expected: Claim["expected"] = (t) =>
    factsShown(scope, (opening) => {
      const shifts = t.list(shiftsOf(opening).map(showHours));
      const interviews = t.list(interviewsOf(opening).map(showHours));
      return [shifts && t.shifts(shifts), interviews && t.interviews(interviews)].filter(Boolean);
    });
  const status = statusIn(scope, fitsOf, Boolean);
  // Where no interview hours are kept, proposing a time states no fact.
  const onlyNoted = isInterview && mention.isAsked && status === "unsupported";
  return { kind: "schedule", quote, status, onlyNoted, expected };
};

/** The hours that a day's work can have: those of one shift, or of two that are parted by a break. */
function hoursInShifts(shifts: Range[]): Range[] {
  const lengthOf = ({ min, max }: Range): number => (max - min) / 60;
  const [first, second] = shifts;
  const isSplit = first && second && shifts.length === 2 && first.max < second.min;
  const lengths = shifts.map(lengthOf).concat(isSplit ? lengthOf(first) + lengthOf(second) : []);
  const all = spanOf(lengths.map((hours) => ({ min: hours, max: hours })));
  return all ? [all] : [];
}

/** A claim of so many hours a day, or days a week. */
function countClaim(
  quote: string,
  said: Range,
  scope: Scope,
  term: "hours_per_day" | "days_per_week",
): Claim {
  const factsOf = (opening: Opening): Range[] => {
    if (opening[term]) return [opening[term]];
    return term === "hours_per_day" ? hoursInShifts(opening.shifts) : [];
  };
  const overall = spanOf(scope.openings.flatMap(factsOf));
  const isOverall = overall?.min === said.min && overall.max === said.max && !scope.isUniform;
  return {
    kind: "schedule",
    quote,
    status: isOverall ? "supported" : statusIn(scope, factsOf, (fact) => within(said, fact)),
    expected(t): string[] {
      const inWords = term === "hours_per_day" ? t.hoursPerDay : t.daysPerWeek;
      return factsShown(scope, (opening) => factsOf(opening).map(showRange).map(inWords));
    },
  };
}

const amountClaim: Reader = (mention, scopeOf) => {
  const { match: [whole, low = "", high = low, inHours], before, after, quote } = mention;
  // 一天 and 一小时 mostly mean "per day" and "per hour".
  const isRate = /^(一天|一个?小时)$/.test(whole) && !/[上做干休需要作来]班?$/.test(before);
  const isRest = /休息?$/.test(before.trim()) || /^ ?(休|off)/.test(after);
  const half = inHours?.includes("半") ? 0.5 : 0;
  const said = { min: valueOf(low) + half, max: valueOf(high) + half };
  if (isRate) return undefined;
  if (inHours) {
    const isDaily = DAILY_BEFORE.test(before) || DAILY_AFTER.test(after);
    if (!isDaily || isRest) return undefined;
    return countClaim(quote, said, scopeOf(mention), "hours_per_day");
  }
  if (!WEEKLY_BEFORE.test(before) && !WEEKLY_AFTER.test(after)) return undefined;
  const worked = isRest ? { min: 7 - said.max, max: 7 - said.min } : said;
  return countClaim(quote, worked, scopeOf(mention), "days_per_week");
};

/** 做五休二: so many days on, so many off. */
const rotaClaim: Reader = (mention, scopeOf) => {
  const said = weekOfRota(mention.match[1]!, mention.match[2]!);
  return countClaim(mention.quote, said, scopeOf(mention), "days_per_week");
};

/** 月休4天 is a week of six days, and so is 单休. 月休6天 is one of five and a half. */
const daysOffClaim: Reader = (mention, scopeOf) => {
  const [, low = "4", high = low] = mention.match;
  const said = weekOfMonth(low, high);
  const scope = scopeOf(mention);
  const keepsNone = scope.openings.every((opening) => !opening.days_per_week);
  return { ...countClaim(mention.quote, said, scope, "days_per_week"), onlyNoted: keepsNone };
};

function shiftsShown(scope: Scope, t: Text): string[] {
  return factsShown(
    scope,
    ({ shifts }) => shifts.length > 0 ? [t.shifts(t.list(shifts.map(showHours)))] : [],
  );
}

const lateShiftClaim: Reader = (mention, scopeOf) => {
  if (onlyRaised(mention) || /也|可以/.test(mention.before + mention.after)) return undefined;
  const scope = scopeOf(mention);
  const isNight = /夜|通宵|night/.test(mention.match[0]);
  const latest = isNight ? DAY_MINUTES : 20 * 60;
  const factsOf = ({ shifts }: Opening): Range[][] => shifts.length > 0 ? [shifts] : [];
  const status = statusIn(scope, factsOf, (shifts) => shifts.every(({ max }) => max <= latest));
  return {
    kind: "schedule",
    quote: mention.quote,
    status,
    onlyNoted: status === "unsupported",
    expected: (t) => shiftsShown(scope, t),
  };
};

/** Hours of one's own choosing are not to be had where there are shifts. */
const anyTimeClaim: Reader = (mention, scopeOf) => {
  if (onlyRaised(mention) || !offeredIn("", [mention])[0]) return undefined;
  const scope = scopeOf(mention);
  return {
    kind: "schedule",
    quote: mention.quote,
    status: statusIn(scope, ({ shifts }) => [shifts], (shifts) => shifts.length === 0),
    expected: (t) => shiftsShown(scope, t),
  };
};

const weekendClaim: Reader = (mention, scopeOf) => {
  if (onlyRaised(mention) || !offeredIn("", [mention])[0]) return undefined;
  const scope = scopeOf(mention);
  const factsOf = ({ weekends_off: off }: Opening): boolean[] => off === undefined ? [] : [off];
  return {
    kind: "schedule",
    quote: mention.quote,
    status: statusIn(scope, factsOf, (off) => off),
    expected: (t) => factsShown(scope, (opening) => factsOf(opening).map(t.weekends)),
  };
};

const READERS: [RegExp, Reader][] = [
  [TIMES, timeClaim],
  [AMOUNT, amountClaim],
  [ROTA, rotaClaim],
  [DAYS_OFF_A_MONTH, daysOffClaim],
  [NO_LATE_SHIFTS, lateShiftClaim],
  [ANY_TIME, anyTimeClaim],
  [WEEKENDS, weekendClaim],
];

/** The times that a reply states. */
export function scheduleClaims({ text, source, scopeOf }: Reading): Claim[] {
  return READERS.flatMap(([pattern, read]) =>
    mentions(text, pattern, source)
      .filter((mention) => !denied(mention))
      .flatMap((mention) => read(mention, scopeOf) ?? [])
  );
}
