/** Dollars to a billionth, so that a sum of prices reaches the cap that it equals. */
export function addUsd(a: number, b: number): number {
  return Math.round((a + b) * 1e9) / 1e9;
}

/** Money that several Observers share. */
export class Budget {
  /** In US dollars; null for no cap. */
  readonly limit: number | null;
  /** The key or flag that sets it. */
  readonly setBy: string;
  readonly #exhausted = new AbortController();
  #spent = 0;

  constructor(limit: number | null, setBy = "max_cost_usd") {
    this.setBy = setBy;
    this.limit = limit;
    this.charge(0);
  }

  get spent(): number {
    return this.#spent;
  }

  get left(): number | null {
    return this.limit === null ? null : Math.max(addUsd(this.limit, -this.#spent), 0);
  }

  /** Aborted once nothing is left. */
  get signal(): AbortSignal {
    return this.#exhausted.signal;
  }

  charge(usd: number): void {
    if (usd > 0) this.#spent = addUsd(this.#spent, usd);
    if (this.left === 0) this.#exhausted.abort();
  }
}
