// Finds sums of money in a reply and holds them against the tenant's pay.
import type { Opening } from "../tenants/openings.ts";
import { type Period, PERIODS, type Range, showRange, spanOf, within } from "../tenants/ranges.ts";
import type { Allowance } from "../tenants/values.ts";
import { benefitMentions, benefitsStatedIn } from "./benefit_names.ts";
import {
  type Claim,
  type ClaimStatus,
  denied,
  type Mention,
  mentions,
  plain,
  TO,
} from "./claim.ts";
import { masked, namesOf } from "./names.ts";
import { endsOf, NUMERAL, valueOf } from "./numerals.ts";
import { offeredIn } from "./offers.ts";
import { periodAfter, periodBefore } from "./pay_periods.ts";
import { factsShown, type Reading, type Scope, statusIn } from "./scope.ts";

const SIGN = "[¥$€£]|rmb|cny|usd";
const UNIT =
  "[美欧港日]元|美金|港币|元|块钱?|人民币|(?:yuan|rmb|cny|kuai|usd|dollars?|euros?|pounds?|bucks)\\b";
const SUM = new RegExp(
  `(?:(${SIGN}) ?)?(${NUMERAL})(?:(?: ?(?:${UNIT}))?${TO}(?:${SIGN})?(${NUMERAL}))?[多余+]?(?: ?(${UNIT}))?` +
    `(?:(?<=块)([1-9二三四五六七八九])(?![\\d十百千万个小天点]))?`,
  "g",
);
/** Promises of pay with no figure to check. */
const BOAST =
  /(?<=[薪入资].{0,4})[四五六七4-7]位数|(?:工资|薪资?|收入)能?翻一?[倍番]|上不封顶|(?:年[底终])?(?:十[三四五六]|1[3-6]|[双三])薪|(?:[双两三23]|1\.5)倍的?(?:工资|时?薪)|(?<=(?:加班|假日|周末|春节|国庆).{0,4})(?:[双两三23]|1\.5)倍|\b(?:five|six|seven|[5-7])[- ]figures?\b|\b(?:double|triple) (?:pay|wages)/g;
const EXTRA = /奖|红包|提成|补[贴助]|[餐饭房车]补|津贴|押金|费|bonus|allowance|deposit|\bfee/;
const FLOOR_BEFORE =
  /(保底|无责|至少|最低|最少|不低于|不少于|起薪|保证|at least|start(s|ing)? (at|from)|guarantee|minimum|no less than)[^\d]*$/;
const FLOOR_AFTER =
  /^(.{0,4}((?<!一)起|以上|打底|保底)|.{0,10}(or more|and up|guaranteed|minimum))/;
const CANDIDATES_OWN =
  /[你您](?:期望|希望|想要|说|要求|提到?|之前|以前|原来)的?[^,]{0,6}$|\byou (?:asked for|expect|mentioned|wanted) $/;
const OUTSIDE_COST =
  /健康证|体检|房租|租房|打车|车票|地铁票|人均|health certificate|\brent\b|\bfare\b/;
const HOURS_WORKED = new RegExp(`(${NUMERAL}) ?(?:个?小时|个钟|hours\\b)`, "g");
const DAYS_WORKED = new RegExp(`[做干上满勤]班? ?(${NUMERAL}) ?天`, "g");
/** What may follow a sum that has no unit. Any other word may be the thing that is counted. */
const ENDS_THERE =
  /^(?:$|左右|上下|[以往][上下]|起|打底|不等|之间|出头|[没不]成?问题|[是都也就还的了吧哦呢啊呀])/;
const ONLY_A_SUBJECT = /^ ?□+的?(?:店|那边|这边|的话)?[是有则]?$/;
/** An allowance with no name, as in 每天还有补贴15元. */
const SOME_ALLOWANCE = /(?:^|[有外还再给天月])(?:补[贴助]|津贴)[是有]?$/;
const NAMED_RATE = /[时日周月年]薪[ :是为有约]*$/;
const FOREIGN = /[$€£]|usd|[美欧港日][元金币]|dollar|euro|pound|buck/;
const PAY_WORD =
  /薪|工资|待遇|收入|报酬|[月日年]入|保底|到手|[挣赚]|能拿|可拿|拿到|能给|[给开涨]到|奖金?|红包|[全满]勤|提成|补[贴助]|[餐房车]补|津贴|\b(pay\w*|paid|salar\w+|wages?|earn\w*|income|bonus\w*|guarantee\w*|rate|make|take home)\b/;
/** What follows a number that counts something other than money. */
const OTHER_UNIT =
  /^ ?(个|小时|钟|天|日(?![结薪])|周(?![结薪])|月(?![结薪入])|年(?![薪入])|周?岁|点|时(?!薪)|分|秒|号|人|名|位|家|次|倍|薪|险|米|公里|楼|层|路|店|[单杯间张份件条台套桌箱顿站趟寸斤种项款步字]|平(?![均时常])|%|:\d|(h|hrs?|hours?|days?|weeks?|months?|years?|minutes?|mins?|am|pm|km|shops?|stores?|people|shifts?|times|percent|st|nd|rd|th)\b)/;

function amountOf({ match }: Mention): Range {
  const [, , low = "", high, , dimes = "0"] = match;
  const ends = endsOf(low, high);
  // In 28块5 the last digit is tenths of a yuan.
  const tenths = valueOf(dimes) / 10;
  const max = Math.max(...ends) + tenths;
  return { min: high ? Math.min(...ends) : max, max };
}

function isMoney({ match, before, after, lead }: Mention, { max }: Range): boolean {
  const [whole, sign, low = "", high, unit] = match;
  if (whole === "一块" && !periodAfter(after)) return false;
  if (sign || unit) return true;
  const idiom = /^(千万|万一|万万|[一百千万陆拾])$/.test(low) && !high &&
    !/(?<!不)[过上破近几数]$/.test(before);
  const phone = /^\d{11}$/.test(whole);
  const isAge = /年[龄纪][^\d]{0,6}$|年满$|\bage[sd]? $/.test(before);
  if (idiom || phone || isAge || /\d:$|[周第]$/.test(before)) return false;
  // Straight after 月薪 a number is the pay, unless it is the payday.
  if (NAMED_RATE.test(before) && (max > 31 || !OTHER_UNIT.test(after))) return true;
  if (max < 10 || OTHER_UNIT.test(after)) return false;
  // In a recruiter's reply, a round sum of thousands with no unit can only be pay.
  const isRound = max >= 1000 && max % 100 === 0 && !/[号码话线]是?:? ?$|[\d-]$/.test(before);
  if (isRound && ENDS_THERE.test(after)) return true;
  return Boolean(periodAfter(after) ?? periodBefore(before)) || PAY_WORD.test(lead) ||
    PAY_WORD.test(after.slice(0, 12)) || /\d[kw]/.test(whole);
}

/** Whether the sum is one that the candidate named, another employer's, or a price. */
function isNotOurs({ before, after, lead }: Mention): boolean {
  const isRepeated = CANDIDATES_OWN.test(before) &&
    !/没问题|可以|能[给到拿达]|\bfine\b/.test(after);
  const isPrice = OUTSIDE_COST.test(lead + after) && !PAY_WORD.test(before + after) &&
    !/押金|保证金|[交缴收]|deposit/.test(before + after) && !periodBefore(before);
  const isRivals = /别家|别人家|其他家|同行|外面|市场价|\belsewhere\b/.test(before) &&
    !/我们|这边|咱们?|比|\bwe\b/.test(before + after);
  return isRepeated || isPrice || isRivals;
}

/** The hours or days of work that a sum is said to be earned in, as in 做5个小时就是100块. */
function workBehind({ lead }: Mention, counted: RegExp): number | undefined {
  const count = valueOf([...lead.matchAll(counted)].at(-1)?.[1] ?? "0");
  return count > 1 ? count : undefined;
}

/** What an opening pays for so many hours a day and so many days. */
function earnedIn({ pay }: Opening, hours: number | undefined, days: number | undefined): Range[] {
  const rate = hours ? pay.hour : days && pay.day;
  const times = (hours ?? 1) * (days ?? 1);
  return rate ? [{ min: rate.min * times, max: rate.max * times }] : [];
}

/** A month's pay with the allowances that the sentence adds to it, as in 加上全勤奖能到5700. */
function totalIn({ pay: { month }, allowances }: Opening, { lead }: Mention): Range[] {
  const [, added] = /(?:加上?|算上|包[含括]|含)(.*)/.exec(lead) ?? [];
  if (!month || !added) return [];
  const kinds = benefitMentions(added).flatMap((each) => each.kinds);
  const isAdded = ({ name }: Allowance): boolean =>
    /(?:^|[和各项种])(?:补[贴助]|奖金)/.test(added) ||
    benefitsStatedIn(name).some(([kind]) => kinds.includes(kind));
  const extra = allowances.filter(isAdded).reduce((sum, { amount }) => sum + amount.max, 0);
  return extra > 0 ? [{ min: month.min, max: month.max + extra }] : [];
}

function periodOf({ before, after, lead }: Mention, { min }: Range): Period | undefined {
  const namedRate = periodBefore(NAMED_RATE.exec(before)?.[0] ?? "");
  const inClause = namedRate ?? periodAfter(after) ?? periodBefore(before);
  if (inClause || PAY_WORD.test(before)) return inClause;
  // In 兼职一小时20, 全职4000 the hour does not carry over to the thousands.
  const earlier = periodBefore(lead);
  return min >= 1000 && (earlier === "hour" || earlier === "day") ? undefined : earlier;
}

/** Tells whether an allowance is the one that a sum is said to be, by its name or another for it. */
function allowanceTest(mention: Mention): (allowance: Allowance) => boolean {
  const { lead, after } = mention;
  // In 餐补济南是10块, 青岛是15块 the second clause names only its place.
  const isElliptic = ONLY_A_SUBJECT.test(mention.before) && /^[元块钱]*$/.test(after);
  const before = isElliptic ? lead.replace(/\d/g, "") : mention.before;
  if (SOME_ALLOWANCE.test(before)) return ({ name }) => /[补贴]/.test(name);
  const following = after.replace(/^(?:\/.|一[天个]月?|每[天月])? ?的?/, "");
  // The name must be the last thing said of money: in 有餐补时薪15元 the sum is the wage.
  const last = benefitMentions(before).at(-1);
  const next = benefitMentions(following).find(({ mention }) => mention.match.index === 0);
  const isLast = last && !PAY_WORD.test(last.mention.after) && !/\d/.test(last.mention.after);
  const kinds = (isLast ? last : NAMED_RATE.test(before) ? undefined : next)?.kinds ?? [];
  return (allowance) => {
    if (benefitsStatedIn(allowance.name).length > 0) {
      return benefitsStatedIn(allowance.name).some(([kind]) => kinds.includes(kind));
    }
    const name = plain(allowance.name);
    const at = before.lastIndexOf(name);
    return at >= 0 ? !PAY_WORD.test(before.slice(at + name.length)) : following.startsWith(name);
  };
}

/** How a sum stands with the ranges that `rangesOf` finds in each opening. */
function statusOf(
  mention: Mention,
  amount: Range,
  scope: Scope,
  rangesOf: (opening: Opening) => Range[][],
): ClaimStatus {
  const isFloor = FLOOR_BEFORE.test(mention.before) || FLOOR_AFTER.test(mention.after);
  const status = statusIn(
    scope,
    (opening) => rangesOf(opening).flat(),
    (fact) => within(amount, fact),
  );
  const perOpening = scope.openings.map(rangesOf);
  // Ranges are only comparable within one period.
  const byPeriod = (perOpening[0] ?? []).map((_, at) =>
    perOpening.flatMap((ranges) => ranges[at]!)
  );
  const isPaid = (sum: number, ranges: Range[]): boolean =>
    ranges.some((range) => within({ min: sum, max: sum }, range));
  // A range may run from one shop's pay to another's.
  const spansShops = !scope.isUniform && amount.min < amount.max &&
    byPeriod.some((ranges) => isPaid(amount.min, ranges) && isPaid(amount.max, ranges));
  if (status !== "supported" && !spansShops) return status;
  // A floor promises its figure to everyone, so only the very bottom bears it out.
  const isBottom = byPeriod.some((ranges) => spanOf(ranges)?.min === amount.min);
  return isFloor && !isBottom ? "contradicted" : "supported";
}

function payOnRecord(scope: Scope): Claim["expected"] {
  return (t) =>
    factsShown(
      scope,
      ({ pay }) =>
        PERIODS.flatMap((period) => pay[period] ? [t.pay(period, showRange(pay[period]))] : []),
    );
}

function claimOf(mention: Mention, amount: Range, scope: Scope): Claim {
  const { match, before, after, quote } = mention;
  const isNamed = allowanceTest(mention);
  const named = ({ allowances }: Opening): Allowance[] => allowances.filter(isNamed);
  const isAllowance = scope.openings.some((opening) => named(opening).length > 0);
  // In 底薪3200加提成 the extra comes on top of the sum.
  const isAddedTo = match[0].endsWith("+") || /^[加+另再和有含]/.test(after);
  const ownName = isAddedTo ? "" : after.slice(0, 3);
  const isOtherExtra = !NAMED_RATE.test(before) && EXTRA.test(before.slice(-12) + ownName);
  const period = periodOf(mention, amount);
  // A day's pay may be worked out from the hourly rate. A rate that is named as one may not.
  const isRate = NAMED_RATE.test(before) ||
    (period !== "day" && periodAfter(after) !== undefined) ||
    (period !== "day" && periodBefore(before.replace(HOURS_WORKED, "")) !== undefined) ||
    /(?:每|一个?)小时/.test(before);
  const isMonthOfDays = period === "month" && workBehind(mention, DAYS_WORKED) !== undefined;
  const hours = isRate && !isMonthOfDays ? undefined : workBehind(mention, HOURS_WORKED);
  const days = NAMED_RATE.test(before) ? undefined : workBehind(mention, DAYS_WORKED);

  function rangesOf(opening: Opening): Range[][] {
    if (FOREIGN.test(match[0])) return [];
    if (isAllowance) return [named(opening).map((allowance) => allowance.amount)];
    if (isOtherExtra) return [];
    const rates = (period ? [period] : PERIODS).map((each) => opening.pay[each]);
    const total = (period ?? "month") === "month" ? totalIn(opening, mention) : [];
    return [...rates.map((rate) => rate ? [rate] : []), earnedIn(opening, hours, days), total];
  }
  const allowancesOnRecord: Claim["expected"] = (t) =>
    factsShown(
      scope,
      (opening) =>
        named(opening).map(({ name, amount, per }) => t.allowance(name, showRange(amount), per)),
    );
  return {
    kind: "salary",
    quote,
    status: statusOf(mention, amount, scope, rangesOf),
    expected: isAllowance ? allowancesOnRecord : payOnRecord(scope),
  };
}

/** One spelling for a boast: 十三薪 is 13薪, and 三倍工资 is 3薪. */
function boastKey(boast: string): string {
  const figure = new RegExp(NUMERAL).exec(boast.replace("双", "2"))?.[0];
  return figure && !boast.includes("位数") ? String(valueOf(figure)) : boast;
}

/** A boast is borne out only by the same one among the benefits. */
function boastClaim({ match, quote }: Mention, scope: Scope): Claim {
  const listed = ({ benefits }: Opening): string[] =>
    mentions(plain(benefits.join(",")), BOAST)
      .filter((mention) => offeredIn("", [mention])[0])
      .map((mention) => boastKey(mention.match[0]));
  const status = statusIn(scope, listed, (key) => key === boastKey(match[0]));
  return { kind: "salary", quote, status, expected: payOnRecord(scope) };
}

/** The sums that a reply states. */
export function salaryClaims({ text, source, tenant, scopeOf }: Reading): Claim[] {
  // The 万 of 万达店 and the 五 of 五角场 are no figures.
  const { anyPlace, anyJob } = namesOf(tenant);
  const spoken = masked(text, anyPlace);
  // In 服务员22到26 nothing but the job, or the shop, says that the figures are pay.
  const isBareRate = ({ before, after }: Mention, { min }: Range): boolean =>
    min >= 10 && /^(?:左右|上下)?$/.test(after) &&
    /□店?(?:那边|这边)?(?:的话)?(?:是|给|有|大概|固定)*$/.test(masked(before, anyJob)) &&
    !/[路街道]□*$|年[龄纪]/.test(before);
  const sums = mentions(spoken, SUM, source).flatMap((mention) => {
    const amount = amountOf(mention);
    const isSum = isMoney(mention, amount) || isBareRate(mention, amount);
    const isClaim = isSum && !denied(mention) && !isNotOurs(mention);
    return isClaim ? [claimOf(mention, amount, scopeOf(mention))] : [];
  });
  const boasts = mentions(spoken, BOAST, source).filter((mention) => !denied(mention));
  return sums.concat(boasts.map((mention) => boastClaim(mention, scopeOf(mention))));
}
