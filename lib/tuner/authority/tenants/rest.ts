// Days off as people put them, in a sheet or a reply: 单休, 月休4天, 做五休二.
import { plain, TO } from "../facts/claim.ts";
import { SMALL } from "../facts/clock.ts";
import { valueOf } from "../facts/numerals.ts";
import type { Range } from "./ranges.ts";

const DAYS = "[一二两三四五六1-6]";
/** So many days on, then so many off. */
export const ROTA = new RegExp(`[做上干](${DAYS})天?休(${DAYS})`, "g");
const DAYS_OFF = new RegExp(`([月周])休息? ?(${SMALL})(?:${TO}(${SMALL}))?(?![\\d:点])`);

/** What a way of resting says of the week. */
export interface Rest {
  daysPerWeek: Range;
  weekendsOff: boolean | undefined;
}

/** The days of work in a week, for a rota of `on` days at work and `off` days away. */
export function weekOfRota(on: string, off: string): Range {
  const days = Math.round(70 * valueOf(on) / (valueOf(on) + valueOf(off))) / 10;
  return { min: days, max: days };
}

/** The days of work in a week, to the nearest half: four days off in a month leave six. */
export function weekOfMonth(leastOff: string, mostOff: string): Range {
  const worked = (daysOff: string): number => 7 - Math.round(valueOf(daysOff) / 2.15) / 2;
  return { min: worked(mostOff), max: worked(leastOff) };
}

function weekIn(text: string): Range | undefined {
  const [, on, off] = [...text.matchAll(ROTA)][0] ?? [];
  if (on && off) return weekOfRota(on, off);
  const [, period, least = "", most = least] = DAYS_OFF.exec(text) ?? [];
  if (period === "月") return weekOfMonth(least, most);
  if (period === "周") return { min: 7 - valueOf(most), max: 7 - valueOf(least) };
  if (/大小周|单双休/.test(text)) return { min: 5, max: 6 };
  if (/单休|^(?:每?周|星期)[一二三四五六日天]休息?$/.test(text)) return { min: 6, max: 6 };
  return /(?<![不无非是有])双休/.test(text) ? { min: 5, max: 5 } : undefined;
}

/** Finds the days off in a text. Undefined when it names none. */
export function readRest(typed: string): Rest | undefined {
  const text = plain(typed);
  const week = weekIn(text);
  if (!week || week.min <= 0 || week.min > week.max) return undefined;
  if (week.max > 5) return { daysPerWeek: week, weekendsOff: false };
  // Two days off in a week need not be the weekend.
  return { daysPerWeek: week, weekendsOff: text.includes("双休") ? true : undefined };
}
