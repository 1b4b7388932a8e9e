/** Dollars to a billionth, so that a sum of prices reaches the cap that it equals. */
export function addUsd(a: number, b: number): number {
  return Math.round((a + b) * 1e9) / 1e9;
}

/** Where a price is not known, each dollar of a budget allows this many tokens. */
export const TOKENS_PER_USD = 1_000_000;

/** Money that several Observers share. */
export class Budget {
  /** In US dollars; null for no cap. */
  readonly limit: number | null;
  /** The key or flag that sets it. */
  readonly setBy: string;
  readonly #exhausted = new AbortController();
  #spent = 0;
  #unpricedTokens = 0;

  constructor(limit: number | null, setBy = "max_cost_usd") {
    this.setBy = setBy;
    this.limit = limit;
    this.charge(0);
  }

  get spent(): number {
    return this.#spent;
  }

  /** Tokens whose price is not known. They use up the budget, but are no part of `spent`. */
  get unpricedTokens(): number {
    return this.#unpricedTokens;
  }

  get left(): number | null {
    if (this.limit === null) return null;
    const used = this.#spent + this.#unpricedTokens / TOKENS_PER_USD;
    return Math.max(addUsd(this.limit, -used), 0);
  }

  /** Says that nothing is left. */
  get spentMessage(): string {
    const message = `the budget of $${this.limit} (${this.setBy}) is spent`;
    if (this.#unpricedTokens === 0) return message;
    return `${message}: the model's price is unknown, so each dollar allows a million tokens`;
  }

  /** Aborted once nothing is left. */
  get signal(): AbortSignal {
    return this.#exhausted.signal;
  }

  charge(usd: number, unpricedTokens = 0): void {
    if (unpricedTokens > 0) this.#unpricedTokens += unpricedTokens;
    if (usd > 0) this.#spent = addUsd(this.#spent, usd);
    if (this.left === 0) this.#exhausted.abort();
  }
}
