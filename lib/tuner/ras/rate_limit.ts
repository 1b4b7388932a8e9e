/** What the service last said of its rate limit. */
export class RateLimit {
  #remaining = Infinity;
  #resetAt = 0;
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  readonly note = ({ remaining, resetSeconds }: { remaining: number; resetSeconds: number }) => {
    // Answers overtake each other, so within one window only a lower count is news.
    this.#remaining = Math.min(this.remaining, remaining);
    this.#resetAt = this.#now() + resetSeconds * 1000;
  };

  /** How many more requests the service will take for now. */
  get remaining(): number {
    return this.#now() < this.#resetAt ? this.#remaining : Infinity;
  }

  /** How long to wait before the next request. */
  get waitMs(): number {
    return this.remaining > 0 ? 0 : this.#resetAt - this.#now();
  }
}
