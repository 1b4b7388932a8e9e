import type { Range } from "../tenants/ranges.ts";
import type { Text } from "../text.ts";

/** One statement in a reply, and how it stands with the tenant's facts. */
export interface Claim {
  kind: "salary" | "location" | "schedule";
  /** The clause that makes it. */
  quote: string;
  /** `contradicted`: the facts say otherwise. `unsupported`: they do not say. */
  status: "supported" | "contradicted" | "unsupported";
  /** What the facts do say, in parts. */
  expected: (text: Text) => string[];
}

/** A match with the words around it. */
export interface Mention {
  match: RegExpMatchArray;
  /** Its clause up to the match, and from the match on. */
  before: string;
  after: string;
  /** The text up to the match, back to the start of its sentence. */
  lead: string;
  quote: string;
}

/** How far from a match words are looked at. It keeps the work linear in the reply's length. */
const REACH = 80;
const SENTENCE_END = /[。!?\n]|\.(?!\d)/;
const CLAUSE_END = /[。!?\n;]|\.(?!\d)|,(?!\d{3}(?!\d))/;

/** Joins the two ends of a range. */
export const TO = String.raw`\s?(?:[-–—~〜到至]|to)\s?`;

/** Text with one form for each character: no full-width digits, emphasis or invisible marks. */
export function tidy(text: string): string {
  // A Chinese comma ends a clause even between digits, so it must not become a thousands separator.
  return text.replace(/(?<=\d)，(?=\d)(?!000)/g, ", ").normalize("NFKC").replace(/\p{Cf}|\*/gu, "")
    .replace(/[^\S\n]+/g, " ").replace(/\b([ap])\.m\b\.?/gi, "$1m");
}

/** {@link tidy} text in lower case, and just as long. */
export function plain(text: string): string {
  return tidy(text).replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** Every match of a global `pattern` in `text`. Quotes come from `source`, which is as long. */
export function mentions(text: string, pattern: RegExp, source: string = text): Mention[] {
  return [...text.matchAll(pattern)].map((match) => {
    const [start, end] = [match.index, match.index + match[0].length];
    const left = text.slice(Math.max(0, start - REACH), start);
    const before = left.split(CLAUSE_END).at(-1)!;
    const after = text.slice(end, end + REACH).split(CLAUSE_END)[0]!;
    const quote = source.slice(start - before.length, end + after.length).trim();
    return { match, before, after, lead: left.split(SENTENCE_END).at(-1)!, quote };
  });
}

/** Whether all of `inner` lies in `outer`. */
export function within(inner: Range, outer: Range): boolean {
  return inner.min >= outer.min && inner.max <= outer.max;
}

/** The status of a claim, given the facts that bear on it and the test of one. */
export function statusAmong<Fact>(
  facts: readonly Fact[],
  fits: (fact: Fact) => boolean,
): Claim["status"] {
  if (facts.some(fits)) return "supported";
  return facts.length > 0 ? "contradicted" : "unsupported";
}

const DENIAL = new RegExp(
  "(?:(?<!是)不是|并非|(?<![有是非])没有|[达拿给做]不到|(?:不能|无法|没法|不)(?:保证|承诺)|" +
    String
      .raw`\bnot|n['’]t|\b(?:cannot|can['’]t|not|n['’]t|don['’]t) (?:guarantee|promise|offer|pay))` +
    " ?(?:[时日周月年]薪|保底)* ?$",
);

/**
 * Whether the words directly before a figure deny it. A denial further off does not count:
 * "no experience needed for 20000 a month" is a promise.
 */
export function denied({ before, after }: Mention): boolean {
  return DENIAL.test(before) && !/\bwhy not ?$/.test(before) && !/^.{0,6}(以下|吗)/.test(after);
}
