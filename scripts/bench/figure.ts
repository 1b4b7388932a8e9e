/** One measured figure: most are ratios to a baseline taken in the same run. */
export interface Figure {
  name: string;
  value: number;
  /** The most that `value` may be. */
  limit: number;
  /** The raw numbers behind it, with units. */
  detail: string;
}

/** The middle one of some measurements. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}
