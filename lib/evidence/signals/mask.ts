import { Buffer } from "node:buffer";

/** A language whose comments and strings can be told from its code. */
export type Syntax = "javascript" | "python" | "go" | "rust" | "java";

/** Source text, and the same with its comments and the insides of its strings made spaces. */
export interface Masked {
  /** One character a byte, so that an offset means the same here, in `code` and in the file. */
  text: string;
  code: string;
  /** The start and end of each comment. */
  comments: [number, number][];
}

const C_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
/** A quote that its line does not close, as in JSX text, matches to the line's end. */
const QUOTED = String.raw`"[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\\r?[^][^'\\\n]*)*'?`;

function triple(quote: string): string {
  return String.raw`${quote}{3}[^]*?(?:${quote}{3}(?<=(?<!\\)(?:\\\\)*...)|$)`;
}

/** What starts a comment or a string. Where a pattern cannot find the end, code below does. */
const TOKENS: Record<Syntax, RegExp> = {
  javascript: new RegExp(`${C_COMMENT}|${QUOTED}|[\`/]`, "g"),
  python: new RegExp(`#.*|${triple('"')}|${triple("'")}|${QUOTED}`, "g"),
  go: new RegExp(`${C_COMMENT}|${QUOTED}|\`[^\`]*\``, "g"),
  java: new RegExp(`${C_COMMENT}|${triple('"')}|${QUOTED}`, "g"),
  rust: /\/\/.*|\/\*|\b[bc]?r(#*)"[^]*?"\1|"[^"\\]*(?:\\[^][^"\\]*)*"|'(?:[^'\\]|\\.[^'\n]{0,8})'/g,
};

const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}\]){1,2000}\//y;
const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;+*%~^]|=>|\b(?:return|typeof|case|of|in|yield|await))\s*$/;
const IN_TEMPLATE = /\\[^]|`|\$\{/g;
const IN_SUBSTITUTION = new RegExp(`${C_COMMENT}|${QUOTED}|[\`/{}]`, "g");
const COMMENT_EDGE = /\/\*|\*\//g;

function next(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** The end of the regular expression at `start`, or just past a slash that divides. */
function regexEnd(text: string, start: number): number {
  const allowed = BEFORE_REGEX.test(text.slice(Math.max(start - 40, 0), start));
  return start + (allowed && next(REGEX_LITERAL, text, start)?.[0].length || 1);
}

/** The end of the template at `start`, whose substitutions may hold strings and templates. */
function templateEnd(text: string, start: number): number {
  const open = ["`"];
  let at = start + 1;
  while (open.length > 0) {
    const inText = open.at(-1) === "`";
    const found = next(inText ? IN_TEMPLATE : IN_SUBSTITUTION, text, at);
    if (!found) return start + 1;
    const [token] = found;
    at = token === "/" ? regexEnd(text, found.index) : found.index + token.length;
    if (token === (inText ? "`" : "}")) open.pop();
    else if (token === "`" || token === "{" || token === "${") open.push(token);
  }
  return at;
}

function nestedCommentEnd(text: string, start: number): number {
  let at = start + 2;
  for (let depth = 1; depth > 0;) {
    const edge = next(COMMENT_EDGE, text, at);
    if (!edge) return text.length;
    depth += edge[0] === "/*" ? 1 : -1;
    at = edge.index + 2;
  }
  return at;
}

/** Tells code from comments and strings, without parsing. `bytes` is `text`, if at hand. */
export function mask(
  text: string,
  syntax: Syntax,
  bytes: Uint8Array = Buffer.from(text, "latin1"),
): Masked {
  const code = new Uint8Array(bytes);
  let templatesClose = true;
  const comments: [number, number][] = [];
  for (let found, end = 0; (found = next(TOKENS[syntax], text, end));) {
    const { 0: token, index: start } = found;
    if (token === "`") {
      end = templatesClose ? templateEnd(text, start) : start + 1;
      templatesClose = end > start + 1;
    } else if (token === "/") end = regexEnd(text, start);
    else if (token === "/*" && syntax === "rust") end = nestedCommentEnd(text, start);
    else end = start + token.length;
    const isComment = token[0] === "#" || (token[0] === "/" && token.length > 1);
    if (isComment) comments.push([start, end]);
    else if (`"'`.includes(token[0]!) && token[0] !== token.at(-1)) continue;
    const edge = isComment ? 0 : 1;
    for (let at = start + edge; at < end - edge; at++) code[at] = 0x20;
  }
  return { text, code: Buffer.from(code.buffer).toString("latin1"), comments };
}

/** Just past the bracket that closes the one at `open` in masked code, or `limit`. */
export function closing(code: string, open: number, limit: number = code.length): number {
  let depth = 0;
  for (let at = open; at < limit; at++) {
    const char = code.charCodeAt(at);
    if (char === 0x28 || char === 0x5b || char === 0x7b) depth++;
    else if ((char === 0x29 || char === 0x5d || char === 0x7d) && --depth === 0) return at + 1;
  }
  return limit;
}

/** The bracket that encloses `from` in masked code, if it is near; else -1. */
export function opening(code: string, from: number): number {
  let depth = 0;
  for (let at = from - 1; at >= Math.max(from - 20_000, 0); at--) {
    if (")]}".includes(code[at]!)) depth++;
    else if ("([{".includes(code[at]!) && depth-- === 0) return at;
  }
  return -1;
}
