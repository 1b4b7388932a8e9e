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

/** `22-28`, or `22` when both ends are the same. */
export function showRange({ min, max }: Range): string {
  return min === max ? String(min) : `${min}-${max}`;
}

/** `09:00-15:00`. */
export function showHours({ min, max }: Range): string {
  const two = (n: number): string => String(Math.floor(n)).padStart(2, "0");
  return [min, max].map((time) => `${two(time % DAY_MINUTES / 60)}:${two(time % 60)}`).join("-");
}
