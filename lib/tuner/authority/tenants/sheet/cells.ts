// Reads one cell of a sheet of shops into a row's terms.
import { benefitsStatedIn } from "../../facts/benefit_names.ts";
import { plain } from "../../facts/claim.ts";
import { DAY_MINUTES, type Period, type Range } from "../ranges.ts";
import { readRest } from "../rest.ts";
import type { Terms } from "../tenant.ts";
import {
  extrasIn,
  readAge,
  readAllowance,
  readAmount,
  readCount,
  readHours,
  readPayday,
  readSums,
} from "../values.ts";
import type { TenantWords } from "../../../locales/tenant_words.ts";
import { type Field, MEALS_HEADING, type Meaning, withoutRemark } from "./columns.ts";

/** With no unit, pay up to the first is by the hour, and pay from the second is by the month. */
const MOST_HOURLY = 80;
const LEAST_MONTHLY = 1500;
/** Pay outside these is in the wrong column, or has a slip in it. */
const PLAUSIBLE: Record<Period, Range> = {
  hour: { min: 5, max: 1000 },
  day: { min: 30, max: 10_000 },
  week: { min: 100, max: 50_000 },
  month: { min: 300, max: 500_000 },
  year: { min: 5000, max: 10_000_000 },
};
/** A longer shift is a slip, as in 9:00-5:00. */
const LONGEST_SHIFT_MINUTES = 18 * 60;
const DAYS_LENGTH = /(?<=^|[,;、(]|每天|任选)\d{1,2}(?:\.5)?(?:-\d{1,2})?个?小时制?(?![午休吃用])/;
const YES = /^(是|有|包|提供|√|✓|✔|yes|y|true|1)$/;
const NO = /^(否|无|没有|不包|不管|不交|不提供|自理|×|✗|x|no|n|false|0|none)$/;

/** What one row says. */
export interface RowFacts {
  place: Partial<Record<"shop" | "city" | "district" | "address", string>>;
  aliases: string[];
  jobs: string[];
  employment?: string;
  terms: Terms;
  /** Set when a sum with no unit was given its period by its size. */
  hasGuessedPeriod?: boolean;
}

/** A cell that is being read. */
export interface Cell {
  text: string;
  heading: string;
  meaning: Meaning;
}

/** Puts a cell's value into the row. Returns what the cell must be, if it cannot be read. */
type CellReader = (cell: Cell, row: RowFacts, words: TenantWords) => string | void;

/** The items of a cell that holds a list. Chinese items may also be parted by spaces. */
function itemsOf(text: string): string[] {
  const between = /[，、;；\n|+]|,(?!\d{3})|(?<=\p{sc=Han}) +(?=\p{sc=Han})/u;
  return text.split(between).map((item) => item.trim()).filter(Boolean);
}

function periodBySize({ min, max }: Range): Period | undefined {
  if (max <= MOST_HOURLY) return "hour";
  return min >= LEAST_MONTHLY ? "month" : undefined;
}

const readPay: CellReader = ({ text, meaning }, row, words) => {
  const wanted = meaning.period ? words.wanted.payBy(meaning.period) : words.wanted.pay;
  const sums = readSums(text);
  if (!sums) return wanted;
  for (const { amount, period: named = meaning.period } of sums) {
    const period = named ?? periodBySize(amount);
    if (!period || amount.min < PLAUSIBLE[period].min || amount.max > PLAUSIBLE[period].max) {
      return wanted;
    }
    row.hasGuessedPeriod ||= !named;
    // Two sums for one period, such as base pay and total pay, are both true of the job.
    const { min, max } = row.terms.pay[period] ?? amount;
    row.terms.pay[period] = { min: Math.min(min, amount.min), max: Math.max(max, amount.max) };
  }
  row.terms.benefits.push(...itemsOf(extrasIn(text)));
};

/** Notes the days off that a text names. A column of their own counts for more. */
function noteRest(text: string, terms: Terms): boolean {
  const rest = readRest(text);
  terms.days_per_week ??= rest?.daysPerWeek;
  terms.weekends_off ??= rest?.weekendsOff;
  return rest !== undefined;
}

function hoursReader(term: "shifts" | "interviews"): CellReader {
  return ({ text }, { terms }, words) => {
    const spans = readHours(text);
    const isSlip = ({ min, max }: Range): boolean =>
      max - min > LONGEST_SHIFT_MINUTES && max - min !== DAY_MINUTES;
    if (!spans || spans.some(isSlip)) return words.wanted.hours;
    terms[term].push(...spans);
    if (term === "shifts") noteRest(text, terms);
  };
}

/** Shifts, the length of a day's work, or both, as in 9:00-18:00，每天8小时. */
const readShifts: CellReader = (cell, row, words) => {
  const [length] = DAYS_LENGTH.exec(plain(cell.text)) ?? [];
  const hours = length ? readCount(length.replace("制", ""), 24) : undefined;
  const text = hours ? plain(cell.text).replace(length!, "") : cell.text;
  row.terms.hours_per_day ??= hours;
  if (hours && !/\d/.test(text)) noteRest(text, row.terms);
  else return hoursReader("shifts")({ ...cell, text }, row, words);
};

function placeReader(part: keyof RowFacts["place"]): CellReader {
  return ({ text }, { place }) => {
    place[part] ??= text.replace(/[*※]/g, "").replace(/\s+/g, " ").trim() || undefined;
  };
}

const readBenefitList: CellReader = ({ text }, { terms }) => {
  noteRest(text, terms);
  for (const item of itemsOf(text)) {
    const allowance = readAllowance(item);
    if (allowance && /[补奖贴费]|allowance|bonus/.test(allowance.name)) {
      terms.allowances.push(allowance);
    } else terms.benefits.push(item);
  }
};

/** A column such as 是否包住 says yes or no to the benefit in its heading. */
const readOneBenefit: CellReader = (cell, row, words) => {
  const heading = withoutRemark(cell.heading).replace(/^是否|[?？*]/g, "").trim();
  const name = MEALS_HEADING.test(heading) ? "包吃" : heading;
  const answer = plain(cell.text);
  const refusal = /^[a-z]/i.test(name) ? "no " : /^(包|管|提供|交|缴)/.test(name) ? "不" : "无";
  if (YES.test(answer)) row.terms.benefits.push(name);
  else if (NO.test(answer)) row.terms.benefits.push(refusal + name);
  else if (benefitsStatedIn(answer).length > 0) readBenefitList(cell, row, words);
  else row.terms.benefits.push(`${name} ${cell.text}`);
};

const READERS: Record<Field, CellReader> = {
  shop: placeReader("shop"),
  city: placeReader("city"),
  district: placeReader("district"),
  address: placeReader("address"),
  pay: readPay,
  shifts: readShifts,
  interviews: hoursReader("interviews"),
  benefits: readBenefitList,
  allowances: readBenefitList,
  benefit: readOneBenefit,
  aliases({ text }, row): void {
    row.aliases.push(...itemsOf(text));
  },
  job({ text }, row): void {
    // A slash inside brackets, as in 服务员（兼职/全职）, parts no jobs.
    row.jobs.push(
      ...text.split(/[,，、;；\n/](?![^(（]{0,20}[)）])/).map((job) => job.trim()).filter(Boolean),
    );
  },
  employment({ text }, row): void {
    row.employment = text;
  },
  allowance(cell, row, words): string | void {
    const answer = plain(cell.text);
    const amount = readAmount(cell.text);
    const isInWords = YES.test(answer) || NO.test(answer) ||
      (!amount && benefitsStatedIn(answer).length > 0);
    if (isInWords) return readOneBenefit(cell, row, words);
    if (!amount) return words.wanted.amount;
    row.terms.allowances.push({ name: withoutRemark(cell.heading), ...amount });
  },
  hours_per_day({ text }, { terms }, words): string | void {
    terms.hours_per_day = readCount(text, 24);
    if (!terms.hours_per_day) return words.wanted.hoursPerDay;
  },
  days_per_week({ text }, { terms }, words): string | void {
    terms.days_per_week = readCount(text, 7);
    if (!terms.days_per_week) return words.wanted.daysPerWeek;
  },
  weekends_off({ text }, { terms }, words): string | void {
    const answer = plain(text);
    if (!YES.test(answer) && !NO.test(answer)) return words.file.flag;
    terms.weekends_off = YES.test(answer);
  },
  rest({ text, heading }, { terms }, words): string | void {
    // A cell may leave out the word for rest, as in 4天/月, and under 月休 the period too.
    const period = /[月周]/.exec(text + heading)?.[0] ?? "";
    const days = text.replace(/^[每一]个?[月周]|[/／每][月周]$/, "");
    if (!noteRest(text, terms) && !noteRest(`${period}休${days}`, terms)) return words.wanted.rest;
  },
  age({ text }, { terms }, words): string | void {
    terms.age = readAge(text);
    if (!terms.age) return words.wanted.age;
  },
  payday({ text }, { terms }, words): string | void {
    // The cycle and the day may stand in two columns.
    terms.payday = readPayday([terms.payday?.text, text].filter(Boolean).join(", "));
    if (!terms.payday || !readPayday(text)) return words.wanted.payday;
  },
};

/** Puts a cell's value into `row`. Returns what the cell must be, if it cannot be read. */
export function readCell(cell: Cell, row: RowFacts, words: TenantWords): string | undefined {
  return READERS[cell.meaning.field](cell, row, words) ?? undefined;
}
