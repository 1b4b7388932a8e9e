// Lets requests take turns at a server that refuses to work on many at once.

/** Counts the requests in flight, and lowers their limit when the server says that it is busy. */
export class RequestQueue {
  #limit: number;
  #running = 0;
  #waiting: (() => void)[] = [];

  constructor(limit = Infinity) {
    this.#limit = limit;
  }

  /** Runs `request` as soon as there is room. */
  async run<T>(request: () => Promise<T>): Promise<T> {
    while (this.#running >= this.#limit) {
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    this.#running++;
    try {
      return await request();
    } finally {
      this.#running--;
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /**
   * Called by a request that was turned away: no more may run than those that still do.
   * Returns whether others are running.
   */
  slowDown(): boolean {
    this.#limit = Math.max(1, Math.min(this.#limit, this.#running) - 1);
    return this.#running > 1;
  }
}
