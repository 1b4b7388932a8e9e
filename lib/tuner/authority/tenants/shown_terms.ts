// A set of terms as short texts, for a tenant file, a table or a model.
import type { Text } from "../../locales/authority_words.ts";
import { PERIODS, type Range, showHours, showRange } from "./ranges.ts";
import type { Terms } from "./tenant.ts";
import { amountAsTyped } from "./values.ts";
import { TENANT_WORDS } from "../../locales/tenant_words.ts";

/** Every term, in the order in which they are shown. */
export const TERMS = [
  "pay",
  "allowances",
  "benefits",
  "shifts",
  "interviews",
  "hours_per_day",
  "days_per_week",
  "weekends_off",
  "age",
  "payday",
] as const;

/** The name of a term, which is also its key in a tenant file. */
export type Term = typeof TERMS[number];

/** Each term in the operator's words. One that is not stated is empty. */
export function termsInWords(terms: Terms, text: Text): Record<Term, string> {
  const { pay, hours_per_day: hours, days_per_week: days, weekends_off: off, age } = terms;
  const rates = PERIODS.flatMap((period) =>
    pay[period] ? text.pay(period, showRange(pay[period])) : []
  );
  return {
    pay: text.list(rates),
    allowances: text.list(
      terms.allowances.map(({ name, amount, per }) => text.allowance(name, showRange(amount), per)),
    ),
    benefits: text.list(terms.benefits),
    shifts: text.list(terms.shifts.map(showHours)),
    interviews: text.list(terms.interviews.map(showHours)),
    hours_per_day: hours ? showRange(hours) : "",
    days_per_week: days ? showRange(days) : "",
    weekends_off: off === undefined ? "" : TENANT_WORDS[text.locale].yesOrNo(off),
    age: age ? text.ageLimit(age) : "",
    payday: terms.payday?.text ?? "",
  };
}

/** The terms that are stated, as a tenant file gives them. */
export function termsAsYaml(terms: Terms, text: Text): Partial<Record<Term, unknown>> {
  const figure = (range: Range | undefined): string | number | undefined =>
    range && (range.min === range.max ? range.min : showRange(range));
  const filled = <Item>(items: Item[]): Item[] | undefined =>
    items.length > 0 ? [...new Set(items)] : undefined;
  const rates = PERIODS.filter((period) => terms.pay[period]).map((
    period,
  ) => [period, figure(terms.pay[period])]);
  const all = {
    pay: rates.length > 0 ? Object.fromEntries(rates) : undefined,
    allowances: filled(
      terms.allowances.map((each) => ({
        name: each.name,
        amount: each.per ? amountAsTyped(each) : figure(each.amount),
      })),
    ),
    benefits: filled(terms.benefits),
    shifts: filled(terms.shifts.map(showHours)),
    interviews: filled(terms.interviews.map(showHours)),
    hours_per_day: figure(terms.hours_per_day),
    days_per_week: figure(terms.days_per_week),
    weekends_off: terms.weekends_off,
    age: terms.age && text.ageLimit(terms.age),
    payday: terms.payday?.text,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** Parts some records into what all of them have alike, and what is left of each. */
export function sharedAndOwn<Value>(
  records: Partial<Record<Term, Value>>[],
): { shared: Partial<Record<Term, Value>>; own: Partial<Record<Term, Value>>[] } {
  const isShared = (term: Term): boolean =>
    new Set(records.map((record) => JSON.stringify(record[term]))).size === 1;
  const sharedTerms = TERMS.filter(isShared);
  const ownTerms = TERMS.filter((term) => !sharedTerms.includes(term));
  const only = (
    terms: Term[],
    record: Partial<Record<Term, Value>> = {},
  ): Partial<Record<Term, Value>> =>
    Object.fromEntries(
      terms.filter((term) => (record[term] ?? "") !== "").map((term) => [term, record[term]]),
    );
  return {
    shared: only(sharedTerms, records[0]),
    own: records.map((record) => only(ownTerms, record)),
  };
}
