// Pairs the old items of a change with the new ones.

/** How many new items are tried for one old item, so that the work stays linear. */
const CANDIDATES = 64;

/** Items that can each be taken once, by key, in the order in which they came. */
export class Pool<T> {
  readonly #byKey = new Map<string, { items: T[]; next: number }>();

  constructor(items: Iterable<T>, keyOf: (item: T) => string) {
    for (const item of items) {
      const key = keyOf(item);
      const queue = this.#byKey.get(key);
      if (queue) queue.items.push(item);
      else this.#byKey.set(key, { items: [item], next: 0 });
    }
  }

  take(key: string): T | undefined {
    const queue = this.#byKey.get(key);
    return queue?.items[queue.next++];
  }
}

/** Old and new items, paired up step by step from the surest rule to the loosest. */
export class Matching<T extends object> {
  readonly pairs: [T, T][] = [];
  /** Old items with no partner so far. */
  gone: T[];
  /** New items with no partner so far. */
  come: T[];

  constructor(before: T[], after: T[]) {
    this.gone = before;
    this.come = after;
  }

  /** Pairs items that have the same key. */
  by(keyOf: (item: T) => string): this {
    if (this.gone.length === 0 || this.come.length === 0) return this;
    const pool = new Pool(this.come, keyOf);
    return this.#pair((item) => pool.take(keyOf(item)));
  }

  /** Pairs each old item with the new one that scores highest, if 1 or more. */
  byScore(score: (before: T, after: T) => number): this {
    const free = this.come.toReversed();
    return this.#pair((item) => {
      let best = -1;
      let highest = 0;
      // The list is reversed, so the nearest in order are at its end, where removing one is cheap.
      for (let at = free.length - 1; at >= Math.max(free.length - CANDIDATES, 0); at--) {
        const value = score(item, free[at]!);
        if (value < 1 || value <= highest) continue;
        best = at;
        highest = value;
      }
      return best < 0 ? undefined : free.splice(best, 1)[0];
    });
  }

  #pair(partnerOf: (item: T) => T | undefined): this {
    const taken = new Set<T>();
    this.gone = this.gone.filter((item) => {
      const partner = partnerOf(item);
      if (!partner) return true;
      taken.add(partner);
      this.pairs.push([item, partner]);
      return false;
    });
    this.come = this.come.filter((item) => !taken.has(item));
    return this;
  }
}

/** The words of a text and its pairs of neighbouring words; `camelCase` is two words. */
export function shingles(text: string): Set<string> {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|\P{ASCII}/gu) ?? [];
  return new Set(words.flatMap((word, at) => [word, `${words[at - 1] ?? ""} ${word}`]));
}

/** How alike two sets are, from 0 to 1. */
export function likeness(a: Set<string>, b: Set<string>): number {
  if (a.size > b.size) return likeness(b, a);
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return a.size + b.size === 0 ? 1 : 2 * shared / (a.size + b.size);
}
