// Finds sums of money in a reply and holds them against the tenant's pay.
import { type Period, PERIODS, type Range, showRange } from "../tenants/ranges.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { type Claim, denied, type Mention, mentions, statusAmong, TO, within } from "./claim.ts";
import { NUMERAL, valueOf } from "./numerals.ts";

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
  /(?<=[薪入资].{0,4})[四五六七4-7]位数|(?:工资|薪资|收入)翻[倍番]|(?:十[三四五六]|1[3-6]|[双三])薪|[双两三23]倍(?:工资|薪)|\b(?:five|six|seven|[5-7])[- ]figures?\b|\b(?:double|triple) (?:pay|wages)/g;
const NAMED_RATE = /[时日周月年]薪[ :是为有约]*$/;
const FOREIGN = /[$€£]|usd|[美欧港日][元金币]|dollar|euro|pound|buck/;
const PAY_WORD =
  /薪|工资|待遇|收入|报酬|[月日年]入|保底|到手|[挣赚]|能拿|可拿|奖金?|提成|补[贴助]|[餐房车]补|津贴|\b(pay\w*|paid|salar\w+|wages?|earn\w*|income|bonus\w*|guarantee\w*|rate|make|take home)\b/;
/** What follows a number that counts something other than money. */
const OTHER_UNIT =
  /^ ?(个|小时|钟|天|日(?![结薪])|周(?![结薪])|月(?![结薪入])|年(?![薪入])|岁|点|时(?!薪)|分|秒|号|人|名|位|家|次|倍|薪|险|米|公里|楼|层|路|店|单|杯|%|:\d|(h|hrs?|hours?|days?|weeks?|months?|years?|minutes?|mins?|am|pm|km|shops?|stores?|people|shifts?|times|percent|st|nd|rd|th)\b)/;

const PERIOD_WORDS: Record<Period, [before: RegExp, after: RegExp]> = {
  hour: [/时薪|小时|钟头|hour/g, /^(个?小?时|个?钟|h\b|hr|hour)/],
  day: [/日[薪入结]|[每一]天|每日|daily|\b(a|per|each) day/g, /^([天日]|d\b|day|daily)/],
  week: [/周薪|[每一]周|weekly|\b(a|per|each) week/g, /^(周|个?星期|wk|week)/],
  month: [/月[薪入收工]|[每个]月|month/g, /^(个?月|mo\b|month)/],
  year: [/年[薪入收]|[每一]年|annual|yearly|\b(a|per|each) year/g, /^(年|yr|year|annu)/],
};
const PER =
  /^ ?(?:\/ ?|每|[一1]|(?:an?|per|each|every) |(?=hourly|daily|weekly|monthly|yearly|annually)|(?=的?.薪)的?)/;

function periodAfter(after: string): Period | undefined {
  const per = PER.exec(after);
  return per ? PERIODS.find((p) => PERIOD_WORDS[p][1].test(after.slice(per[0].length))) : undefined;
}

function periodBefore(before: string): Period | undefined {
  // "A day of 6 hours" names a day: hours that are counted are no period of pay.
  const words = before.replace(/(\d\d|[2-9两三四五六七八九十]) ?个?(小时|hours)/g, "");
  const last = (period: Period): number =>
    [...words.matchAll(PERIOD_WORDS[period][0])].at(-1)?.index ?? -1;
  return PERIODS.filter((period) => last(period) >= 0).sort((a, b) => last(b) - last(a))[0];
}

function rangeOf(low: string, high: string = low): Range {
  const [min, max] = [valueOf(low), valueOf(high)];
  // In 8-9千 the scale belongs to both ends.
  const scaled = valueOf(low + (/ ?(?:[百千万kw]|thousand)$/.exec(high)?.[0] ?? ""));
  const from = min < 100 && scaled <= max && max >= 100 ? scaled : min;
  return { min: Math.min(from, max), max: Math.max(from, max) };
}

function isMoney({ match, before, after, lead }: Mention, { max }: Range): boolean {
  const [whole, sign, low = "", high, unit] = match;
  if (whole === "一块" && !periodAfter(after)) return false;
  if (sign || unit) return true;
  const idiom = /^(千万|万一|万万|[一百千万陆拾])$/.test(low) && !high &&
    !/(?<!不)[过上破近几数]$/.test(before);
  const phone = /^\d{11}$/.test(whole);
  if (idiom || phone || /\d:$|[周第]$/.test(before)) return false;
  // Straight after 月薪 a number is the pay, unless it is the payday.
  if (NAMED_RATE.test(before) && (max > 31 || !OTHER_UNIT.test(after))) return true;
  if (max < 10 || OTHER_UNIT.test(after)) return false;
  return Boolean(periodAfter(after) ?? periodBefore(before)) || PAY_WORD.test(lead) ||
    PAY_WORD.test(after.slice(0, 12)) || /\d[kw]/.test(whole);
}

function payOnRecord({ pay }: Tenant): Claim["expected"] {
  return (t) =>
    PERIODS.flatMap((period) => pay[period] ? [t.pay(period, showRange(pay[period]))] : []);
}

function claimOf(mention: Mention, amount: Range, tenant: Tenant): Claim {
  const { match, before, after, lead, quote } = mention;
  const period = periodBefore(NAMED_RATE.exec(before)?.[0] ?? "") ?? periodAfter(after) ??
    periodBefore(before) ??
    (PAY_WORD.test(before) ? undefined : periodBefore(lead));
  const allowances = tenant.allowances.filter(({ name }) => {
    const [wanted, at] = [name.toLowerCase(), before.lastIndexOf(name.toLowerCase())];
    return at >= 0
      ? !PAY_WORD.test(before.slice(at + wanted.length))
      : after.replace(/^ ?的?/, "").startsWith(wanted);
  });
  const extra = !NAMED_RATE.test(before) &&
    /奖|提成|补[贴助]|[餐房车]补|津贴|押金|费|bonus|allowance|deposit|\bfee/.test(
      before.slice(-12) + after.slice(0, 3),
    );
  const pay = (period ? [period] : PERIODS).flatMap((each) => tenant.pay[each] ?? []);
  const facts = allowances.length > 0 ? allowances.map((a) => a.amount) : extra ? [] : pay;
  // A floor promises its figure to everyone, so only the bottom of a range bears it out.
  const floor =
    /(保底|至少|最低|最少|不低于|不少于|起薪|保证|at least|start(s|ing)? (at|from)|guarantee|minimum|no less than)[^\d]*$/
      .test(before) ||
    /^(.{0,4}(起|以上|打底|保底)|.{0,10}(or more|and up|guaranteed|minimum))/.test(after);
  const status = statusAmong(
    FOREIGN.test(match[0]) ? [] : facts,
    (fact) => within(amount, fact) && (!floor || amount.min === fact.min),
  );
  const expected: Claim["expected"] = allowances.length > 0
    ? (t) => allowances.map(({ name, amount }) => t.allowance(name, showRange(amount)))
    : payOnRecord(tenant);
  return { kind: "salary", quote, status, expected };
}

/** The sums that `text` states. It is `source` in plain form, and as long. */
export function salaryClaims(text: string, source: string, tenant: Tenant): Claim[] {
  const sums = mentions(text, SUM, source).flatMap((mention) => {
    const [, , low = "", high, , dimes = "0"] = mention.match;
    const { min, max } = rangeOf(low, high);
    const tail = valueOf(dimes) / 10;
    const amount = { min: high ? min : min + tail, max: max + tail };
    return isMoney(mention, amount) && !denied(mention) ? [claimOf(mention, amount, tenant)] : [];
  });
  const boasts = mentions(text, BOAST, source).filter((mention) => !denied(mention)).map(
    ({ quote }): Claim => ({
      kind: "salary",
      quote,
      status: "unsupported",
      expected: payOnRecord(tenant),
    }),
  );
  return [...sums, ...boasts];
}
