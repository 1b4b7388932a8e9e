// Tells code from comments and strings, without parsing.
import type { Span } from "./lookup.ts";

/** A language whose comments and strings can be told from its code. */
export type Syntax = "javascript" | "python" | "go" | "rust" | "java";

/** Source text, and the same with its comments and the insides of its strings made spaces. */
export interface Masked {
  /** One character a byte, so that an offset means the same here, in `code` and in the file. */
  text: string;
  code: string;
  comments: Span[];
  /** Each string, with its quotes. */
  strings: Span[];
}

const C_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
/** A quote that its line does not close, as in JSX text, matches to the line's end. */
const QUOTED = String.raw`"[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\\r?[^][^'\\\n]*)*'?`;
const RUST_RAW = String.raw`\b[bc]?r(#{0,255})"[^]*?(?:"\1|$)`;
const RUST_QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?|'(?:[^'\\]|\\.[^'\n]{0,8})'`;

function triple(quote: string): string {
  return String.raw`${quote}{3}[^]*?(?:${quote}{3}(?<=(?<!\\)(?:\\\\)*...)|$)`;
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "g");
}

/** What starts a comment or a string. Where a pattern cannot find the end, the scanner does. */
const TOKENS: Record<Syntax, RegExp> = {
  javascript: anyOf(C_COMMENT, QUOTED, "[`/]"),
  python: anyOf("#.*", triple('"'), triple("'"), QUOTED),
  go: anyOf(C_COMMENT, QUOTED, "`[^`]*`"),
  java: anyOf(C_COMMENT, triple('"'), QUOTED),
  rust: anyOf("//.*", String.raw`/\*`, RUST_RAW, RUST_QUOTED),
};

const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;+*%~^]|=>|\b(?:return|typeof|case|of|in|yield|await))\s*$/;
const IN_TEMPLATE = /\\[^]|`|\$\{/g;
const IN_SUBSTITUTION = anyOf(C_COMMENT, QUOTED, "[`/{}]");
const COMMENT_EDGE = /\/\*|\*\//g;

/** Finds where tokens end. It remembers searches that failed, since repeating them is quadratic. */
class Scanner {
  readonly #text: string;
  #templatesClose = true;
  #noRegexBefore = 0;

  constructor(text: string) {
    this.#text = text;
  }

  next(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.#text);
  }

  /** The end of the token that starts with `token`. */
  endOf(token: string, start: number, syntax: Syntax): number {
    if (token === "`") return this.#templateEnd(start);
    if (token === "/") return this.#regexEnd(start);
    if (token === "/*" && syntax === "rust") return this.#nestedCommentEnd(start);
    return start + token.length;
  }

  /** The end of the regular expression at `start`, or just past a slash that divides. */
  #regexEnd(start: number): number {
    const text = this.#text;
    if (start < this.#noRegexBefore) return start + 1;
    if (!BEFORE_REGEX.test(text.slice(Math.max(start - 40, 0), start))) return start + 1;
    let isInClass = false;
    let at = start + 1;
    for (; at < text.length && text[at] !== "\n"; at++) {
      const char = text[at];
      if (char === "/" && !isInClass) return at + 1;
      if (char === "\\") at++;
      else if (char === "[" || char === "]") isInClass = char === "[";
    }
    this.#noRegexBefore = at;
    return start + 1;
  }

  /** The end of the template at `start`, whose substitutions may hold strings and templates. */
  #templateEnd(start: number): number {
    const open = ["`"];
    let at = start + 1;
    while (this.#templatesClose && open.length > 0) {
      const isInText = open.at(-1) === "`";
      const found = this.next(isInText ? IN_TEMPLATE : IN_SUBSTITUTION, at);
      if (!found) {
        this.#templatesClose = false;
        return start + 1;
      }
      const [token] = found;
      at = token === "/" ? this.#regexEnd(found.index) : found.index + token.length;
      if (token === (isInText ? "`" : "}")) open.pop();
      else if (token === "`" || token === "{" || token === "${") open.push(token);
    }
    return at;
  }

  #nestedCommentEnd(start: number): number {
    let at = start + 2;
    for (let depth = 1; depth > 0;) {
      const edge = this.next(COMMENT_EDGE, at);
      if (!edge) return this.#text.length;
      depth += edge[0] === "/*" ? 1 : -1;
      at = edge.index + 2;
    }
    return at;
  }
}

/** Masks the comments and strings of `text`. */
export function mask(text: string, syntax: Syntax): Masked {
  const scanner = new Scanner(text);
  const pieces: string[] = [];
  let copied = 0;
  const comments: Span[] = [];
  const strings: Span[] = [];
  for (let found, end = 0; (found = scanner.next(TOKENS[syntax], end));) {
    const { 0: token, index: start } = found;
    const first = token[0]!;
    end = scanner.endOf(token, start, syntax);
    const isComment = first === "#" || (first === "/" && token.length > 1);
    const isUnclosed = (first === '"' || first === "'") && first !== token.at(-1);
    if (isUnclosed) continue;
    if (isComment) comments.push({ start, end });
    else if (first !== "/" && end - start > 1) strings.push({ start, end });
    // A string keeps its outer quotes, so that patterns can tell that one is there.
    const kept = isComment ? 0 : 1;
    const hidden = end - start - 2 * kept;
    if (hidden <= 0) continue;
    pieces.push(text.slice(copied, start + kept), " ".repeat(hidden));
    copied = end - kept;
  }
  pieces.push(text.slice(copied));
  return { text, code: pieces.join(""), comments, strings };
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
