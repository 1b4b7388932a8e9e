// Look-ups that keep the work on a file linear: a search in place of a scan, and a memo.

/** The index of the last item that starts at or before `offset`, or -1. The items are in order. */
export function lastAtOrBefore<Item>(
  items: readonly Item[],
  offset: number,
  startOf: (item: Item) => number,
): number {
  let low = -1;
  let high = items.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle]!) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/** A stretch of a file. `end` is just past it. */
export interface Span {
  start: number;
  end: number;
}

/** The span that holds `offset`, among spans that are in order and do not overlap. */
export function spanAt<Item extends Span>(
  spans: readonly Item[],
  offset: number,
): Item | undefined {
  const span = spans[lastAtOrBefore(spans, offset, ({ start }) => start)];
  return span && offset < span.end ? span : undefined;
}

/** `compute`, run once for each object that it is asked about. */
export function oncePer<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}
