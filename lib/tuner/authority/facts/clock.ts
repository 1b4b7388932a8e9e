// Times of day as people write them: 9:30, 下午两点半, 5pm.
import { DAY_MINUTES } from "../tenants/ranges.ts";
import { valueOf } from "./numerals.ts";

const NOON = 12 * 60;

/** The source of a pattern for a number below 100. */
export const SMALL = String.raw`(?:(?<![\d.])\d\d?|[零一二两三四五六七八九十]{1,3})`;
const DAY_PART = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚";
const MERIDIEM = String.raw` ?[ap]m\b`;
const WITH_COLON = String.raw`:[0-5]\d(?!\d)(?:${MERIDIEM})?`;
const IN_CHINESE = String.raw` ?点(?:钟|半|[一三]刻|[0-5]\d分?|${SMALL}分)?`;

/** The source of a pattern for an hour that may have nothing after it, as in 9-14点. */
export const HOUR = `(?:(?:${DAY_PART}) ?)?${SMALL}`;
/** The source of a pattern for what can only be a time of day. */
export const CLOCK = `${HOUR}(?:${WITH_COLON}|${IN_CHINESE}|${MERIDIEM}| o['’]clock)`;

const HOUR_AND_REST = new RegExp(`(${SMALL})(.*)`);
const MINUTES = new RegExp(SMALL);

/** The minutes since midnight that a time's figures give, whatever half of the day it names. */
export function faceValue(time: string): number {
  const [, hour = "", rest = ""] = HOUR_AND_REST.exec(time) ?? [];
  const count = rest.includes("半") ? 30 : valueOf(MINUTES.exec(rest)?.[0] ?? "0");
  const minutes = rest.includes("刻") ? count * 15 : count;
  return valueOf(hour) * 60 + minutes;
}

/** The minutes since midnight that a time can mean: two, if it does not say which half of the day. */
export function readingsOf(time: string): number[] {
  const at = faceValue(time);
  const isAfterMidnight = (at >= NOON && at < NOON + 60) || at < 5 * 60;
  if (/晚|夜/.test(time) && isAfterMidnight) return [at % NOON];
  const isEarlyAfternoon = time.includes("中午") && at < 3 * 60;
  if (/下午|晚|夜|pm/.test(time) || isEarlyAfternoon) return [at % NOON + NOON];
  if (/凌晨|早|上午|am/.test(time)) return [at % NOON];
  const isPlain = at >= NOON + 60 || /^0\d|中午/.test(time);
  return isPlain ? [at % DAY_MINUTES] : [at, (at + NOON) % DAY_MINUTES];
}
