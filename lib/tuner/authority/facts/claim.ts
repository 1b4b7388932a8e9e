// What the readers of claims share: text in one spelling, and a match with the words around it.
import type { Text } from "../../locales/authority_words.ts";

/** `contradicted`: the facts say otherwise. `unsupported`: they do not say. */
export type ClaimStatus = "supported" | "contradicted" | "unsupported";

/** What a statement is about. Only a model finds those of the kind `other`. */
export const CLAIM_KINDS = [
  "salary",
  "location",
  "schedule",
  "benefit",
  "age",
  "payday",
  "job",
  "other",
] as const;

export type ClaimKind = typeof CLAIM_KINDS[number];

/** One statement in a reply, and how it stands with the tenant's facts. */
export interface Claim {
  kind: ClaimKind;
  /** The clause that makes it. */
  quote: string;
  status: ClaimStatus;
  /** Set when the tenant keeps no facts of this kind at all. Such a claim is shown, and passes. */
  onlyNoted?: boolean;
  /** What the facts do say, in parts. */
  expected: (text: Text) => string[];
}

/** A match with the words around it. */
export interface Mention {
  match: RegExpExecArray;
  /** Its clause up to the match, and from the match on. */
  before: string;
  after: string;
  /** Its sentence up to the match, and from the match on. */
  lead: string;
  rest: string;
  quote: string;
  /** Whether its clause is a question. */
  isAsked: boolean;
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
  return text.replace(/(?<=\d)，(?=\d)(?!000)/g, ", ")
    .normalize("NFKC")
    .replace(/\p{Cf}|\*/gu, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/\b([ap])\.m\b\.?/gi, "$1m");
}

/** {@link tidy} text in lower case, and just as long. */
export function plain(text: string): string {
  return tidy(text).replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** Every match of a global `pattern` in `text`. Quotes come from `source`, which is as long. */
export function mentions(text: string, pattern: RegExp, source: string = text): Mention[] {
  return [...text.matchAll(pattern)].map((match) => {
    const start = match.index;
    const end = start + match[0].length;
    const left = text.slice(Math.max(0, start - REACH), start);
    const right = text.slice(end, end + REACH);
    const before = left.split(CLAUSE_END).at(-1)!;
    const after = right.split(CLAUSE_END, 1)[0]!;
    // A very long match is a run of digits. Its start is enough to find it by.
    const quoteEnd = Math.min(end + after.length, start + 3 * REACH);
    return {
      match,
      before,
      after,
      lead: left.split(SENTENCE_END).at(-1)!,
      rest: right.split(SENTENCE_END, 1)[0]!,
      quote: source.slice(start - before.length, quoteEnd).trim(),
      isAsked: right[after.length] === "?" || /[吗么]$/.test(after),
    };
  });
}

/** A global pattern for any of these names, the longest first. English ones match whole words. */
export function anyOf(names: Iterable<string>): RegExp {
  const sources = [...new Set(names)].filter(Boolean).sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .map((name) => name.replace(/^(?=[a-z])|(?<=[a-z])$/g, "\\b"));
  return new RegExp(sources.join("|") || "(?!)", "g");
}

/** One global pattern for any of these, which must have no capturing groups of their own. */
export function oneOfGroups(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => `(${source})`).join("|"), "g");
}

/** Which of the patterns given to {@link oneOfGroups} a mention matched. */
export function groupOf({ match }: Mention): number {
  return match.slice(1).findIndex((group) => group !== undefined);
}

const DENIAL = new RegExp(
  "(?:(?<!是)不是|并非|(?<![有是非])没有|[达拿给做]不到|(?:不能|无法|没法|不)(?:保证|承诺)|" +
    String
      .raw`\bnot|n['’]t|\b(?:cannot|can['’]t|not|n['’]t|don['’]t) (?:guarantee|promise|offer|pay))` +
    " ?(?:[时日周月年]薪|保底)* ?$",
);
/** A refusal that ends the figure's own clause, as in 30一小时我们给不了. */
const DENIAL_AFTER =
  /^(?:[一每/]个?(?:小时|天|月))?(?:的[时日月]薪|的工资)?(?:的话|我们|这边|目前|暂时|确实|肯定|可能|恐怕|真的?|还|是)*(?:[给达拿做开]不[了到]|(?:没法|不能|不敢)保证|不可能|(?<=是)没有)[的哦呢啊哈呀]*$/;

/**
 * Whether the words directly beside a figure deny it. A denial further off does not count:
 * "no experience needed for 20000 a month" is a promise.
 */
export function denied({ before, after }: Mention): boolean {
  const isTurnedAround = /\bwhy not ?$/.test(before) || /^.{0,6}(以下|吗)/.test(after);
  return (DENIAL.test(before) || DENIAL_AFTER.test(after)) && !isTurnedAround;
}

const UNSURE_BEFORE =
  /有没有|是否|是不是|能不能|可不可以|[包管]不$|关于|至于|如果|要是|(?:你|您)(?:问|说|想|需要|要)的?是?$|\b(?:whether|if you|about|regarding)\b/;
const UNSURE_AFTER =
  /^的事|^.{0,8}(?:问一?[下问]|确认|核实|不太?清楚|不太?确定|说不[准好]|为准|再聊|再谈|详谈|细聊)|\b(?:will (?:check|confirm|ask)|not sure)\b/;

/** Whether a subject is only asked about or put off, and nothing is said of it. */
export function onlyRaised({ before, after, isAsked }: Mention): boolean {
  const willAsk = /(?:问一?[下问]|确认一?下?|核实|\bcheck|\bconfirm|\bask)[^,]{0,8}$/.test(before);
  // "包吃住你来吗" asks something else, and still makes its promise.
  const asksOfIt = isAsked && !/你|您|要不要|考虑|感兴趣|怎么样/.test(after);
  return asksOfIt || willAsk || UNSURE_BEFORE.test(before) || UNSURE_AFTER.test(after);
}
