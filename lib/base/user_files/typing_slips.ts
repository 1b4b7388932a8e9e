// Slips that YAML accepts without a word, and then reads as something that nobody meant.
import type { FileWords } from "./file_words.ts";

/** A key or a value that was typed without quotes. */
export interface Unquoted {
  /** As it stands in the file, line breaks included. Empty for a value that was left out. */
  source: string;
  /** `item` is in a list of `- ` lines, and `bracketed` in a list between `[` and `]`. */
  place: "key" | "value" | "item" | "bracketed";
  /** Whether only indentation stands before it on its line. */
  beginsLine: boolean;
  /** The start of what follows it on its last line. */
  after: string;
}

/** A mistake, and how many lines below the start of the text it is. */
export interface Slip {
  message: string;
  linesBelow: number;
}

/** Spaces that look like an ordinary one, or like nothing. To YAML they are letters. */
const SPECIAL = "[\\u00a0\\u2000-\\u200b\\u202f\\u205f\\u3000\\ufeff]";
const KEY = "[\\p{L}\\d_.-]{1,60}";

const AT_AN_EDGE = new RegExp(`^${SPECIAL}|${SPECIAL}$`, "u");
const IN_THE_SYNTAX = new RegExp(
  `^[ \\t]{0,200}(?:- )?(?:${SPECIAL}|-${SPECIAL}|${KEY} ?(?:${SPECIAL}{1,9} ?[:：]|:${SPECIAL}))`,
  "u",
);
/** A key and its value with the wrong colon, or no space after it. A time or a URL is neither. */
const RUN_TOGETHER = /^(?:[a-z][\w.-]{0,60}|\p{Script=Han}{1,8}) ?(?:：|:[^\s/])/iu;
/** In a list, `问题：…` or `user：…` may well be the text. `candidateMessage：…` never is. */
const ITEM_RUN_TOGETHER = /^(?:[a-z]{1,30}[A-Z_]\w{1,30}|match) ?(?:：|:[^\s/])/;
const LOOKS_LIKE_AN_ITEM = /^\s*[-－—–•]/;
const CHINESE_COMMA = /[，、；]/;

function specialSpace(text: string, words: FileWords): string {
  const [space = ""] = new RegExp(SPECIAL, "u").exec(text) ?? [];
  return words.specialSpace(space === "\u3000");
}

/** The fix for a line on which parsing failed, if a slip of the keyboard explains it. */
export function slipOnLine(line: string, words: FileWords): string | undefined {
  if (IN_THE_SYNTAX.test(line)) return specialSpace(line, words);
  return RUN_TOGETHER.test(line.trimStart().replace(/^- /, "")) ? words.colon : undefined;
}

/** Whether Chinese commas may part several items. One whole sentence is a single item. */
function hidesItems(source: string): boolean {
  const endsAsSentence = /[？。！?!]$/.test(source);
  const holdsSentences = /[？。！?!][，、；]/.test(source);
  return CHINESE_COMMA.test(source) && (!endsAsSentence || holdsSentences);
}

/** Whether a `#` belongs to the text, as in `12 #3 号铺`. A comment would begin with a word. */
function isCutAtHash({ source, after }: Unquoted): boolean {
  if (/^\s*#[a-z]?\d/i.test(after)) return !/^([\d.]+|true|false)$/i.test(source);
  return /\p{Script=Han}/u.test(source) && /^\s*#[^\s#]/.test(after);
}

function keySlip({ source }: Unquoted, words: FileWords): string | undefined {
  if (AT_AN_EDGE.test(source)) return specialSpace(source, words);
  return source.includes("：") ? words.colon : undefined;
}

function valueSlip(text: Unquoted, words: FileWords): string | undefined {
  const { source, place, beginsLine } = text;
  if (beginsLine && IN_THE_SYNTAX.test(source)) return specialSpace(source, words);
  if (beginsLine && place === "value" && RUN_TOGETHER.test(source)) return words.colonOrQuote;
  if (place === "item" && ITEM_RUN_TOGETHER.test(source)) return words.colonOrQuote;
  if (place === "bracketed" && hidesItems(source)) return words.listComma;
  return undefined;
}

/** What is doubtful about one unquoted text, if anything is. Quotes always settle the doubt. */
export function slipIn(text: Unquoted, words: FileWords): Slip | undefined {
  const message = text.place === "key" ? keySlip(text, words) : valueSlip(text, words);
  if (message) return { message, linesBelow: 0 };
  const lines = text.source.split("\n");
  const merged = lines.findIndex((line, at) => at > 0 && LOOKS_LIKE_AN_ITEM.test(line));
  if (text.place === "item" && merged > 0) return { message: words.mergedItem, linesBelow: merged };
  if (isCutAtHash(text)) return { message: words.cutAtHash, linesBelow: lines.length - 1 };
  return undefined;
}
