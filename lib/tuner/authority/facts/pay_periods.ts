// Whether a sum in a reply is by the hour, day, week, month or year.
import { type Period, PERIODS } from "../tenants/ranges.ts";

const PERIOD_WORDS: Record<Period, [before: RegExp, after: RegExp]> = {
  hour: [/时薪|小时|钟头|[每一]个钟|hour/g, /^(个?小?时|个?钟|h\b|hr|hour)/],
  day: [/日[薪入结]|[每一]天|每日|daily|\b(a|per|each) day/g, /^([天日]|d\b|day|daily)/],
  week: [/周薪|[每一]周|weekly|\b(a|per|each) week/g, /^(周|个?星期|wk|week)/],
  month: [/月[薪入收工]|[每个]月|month/g, /^(个?月|mo\b|month)/],
  year: [/年[薪入收]|[每一]年|annual|yearly|\b(a|per|each) year/g, /^(年|yr|year|annu)/],
};
const PER =
  /^ ?(?:\/ ?|每|[一1]|(?:an?|per|each|every) |(?=hourly|daily|weekly|monthly|yearly|annually)|(?=的?.薪)的?)/;

/** The period that the words after a sum begin with, as 一小时 or "a month". */
export function periodAfter(after: string): Period | undefined {
  const per = PER.exec(after);
  return per ? PERIODS.find((p) => PERIOD_WORDS[p][1].test(after.slice(per[0].length))) : undefined;
}

/** The period that the words before a sum name last, as 时薪 or 每月. */
export function periodBefore(before: string): Period | undefined {
  // "A day of 6 hours" names a day: hours that are counted are no period of pay.
  const words = before.replace(/(\d\d|[2-9两三四五六七八九十]) ?个?(小时|hours)/g, "");
  const last = (period: Period): number =>
    [...words.matchAll(PERIOD_WORDS[period][0])].at(-1)?.index ?? -1;
  return PERIODS.filter((period) => last(period) >= 0).sort((a, b) => last(b) - last(a))[0];
}
