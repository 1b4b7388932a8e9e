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

/** The spans that start in `span`, among spans that are in order. */
export function startingIn<Item extends Span>(items: readonly Item[], span: Span): Item[] {
  const firstFrom = (at: number) => lastAtOrBefore(items, at - 1, ({ start }) => start) + 1;
  return items.slice(firstFrom(span.start), firstFrom(span.end));
}

/** Whether there is a span, and `inner` lies in it. */
export function holds(span: Span | undefined, inner: Span): boolean {
  return span !== undefined && span.start <= inner.start && inner.end <= span.end;
}

/** The spans that lie in no other, among spans that are in order. */
export function outermost<Item extends Span>(items: readonly Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items) if (item.start >= (kept.at(-1)?.end ?? 0)) kept.push(item);
  return kept;
}

/** Up to `length` characters that end at `at`. */
export function textBefore(text: string, at: number, length = 80): string {
  return text.slice(Math.max(at - length, 0), Math.max(at, 0));
}

/** The line that holds `at`, as far as it is within 200 characters. */
export function lineAround(text: string, at: number): string {
  const head = textBefore(text, at, 200);
  const [tail] = text.slice(at, at + 200).split("\n", 1);
  return head.slice(head.lastIndexOf("\n") + 1) + tail;
}
