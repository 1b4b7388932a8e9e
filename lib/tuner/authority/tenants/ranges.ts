// Spans of money, time and age, and how they are shown.

export const PERIODS = ["hour", "day", "week", "month", "year"] as const;
export const DAY_MINUTES = 24 * 60;

/** What pay is counted by. */
export type Period = typeof PERIODS[number];

/** From `min` to `max`, both included. */
export interface Range {
  min: number;
  max: number;
}

/** A span of the day in minutes, with the days on which it holds if they were named. */
export interface Hours extends Range {
  days?: string;
}

/** `22-28`, or `22` when both ends are the same. */
export function showRange({ min, max }: Range): string {
  return min === max ? String(min) : `${min}-${max}`;
}

function showTime(minutes: number): string {
  const twoDigits = (n: number): string => String(Math.floor(n)).padStart(2, "0");
  return `${twoDigits(minutes / 60)}:${twoDigits(minutes % 60)}`;
}

/** `09:00-15:00`. Only a whole day ends at `24:00`. */
export function showHours({ min, max, days }: Hours): string {
  const end = min === 0 ? max : max % DAY_MINUTES;
  return `${days ? `${days} ` : ""}${showTime(min)}-${showTime(end)}`;
}

/** Whether all of `inner` lies in `outer`. */
export function within(inner: Range, outer: Range): boolean {
  return inner.min >= outer.min && inner.max <= outer.max;
}

/** The smallest range that holds all of these, or undefined when there are none. */
export function spanOf(ranges: readonly Range[]): Range | undefined {
  if (ranges.length === 0) return undefined;
  return ranges.reduce((a, b) => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) }));
}
