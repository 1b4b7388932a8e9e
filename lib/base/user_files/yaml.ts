// The one place that names the YAML library.
import { Buffer } from "node:buffer";
import {
  type Alias,
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
} from "npm:yaml@^2.9.1";
import { CountersignError, messageOf } from "../errors.ts";
import { clip } from "../text/escape.ts";
import { FILE_WORDS, type FileWords } from "./file_words.ts";
import { invalidFile, MAX_PROBLEMS, type Problem } from "./problems.ts";
import { checkSize, MAX_FILE_BYTES } from "./text_file.ts";
import { slipIn, slipOnLine, type Unquoted } from "./typing_slips.ts";

/** A parsed YAML text that still knows where its values stand. */
export interface YamlFile {
  path: string;
  attrs: unknown;
  /** The language in which its mistakes are told. */
  words: FileWords;
  /** The line of the value at `keys`, or of its nearest ancestor that is in the file. */
  lineOf(keys: readonly PropertyKey[]): number;
}

const MAX_DEPTH = 100;
/** How far to look, in characters, for what stands before and after a value on its line. */
const NEARBY = 200;

// Only what JSON can hold, whatever tags or directives the file has. `link` finds repeated keys.
const OPTIONS = {
  schema: "core",
  resolveKnownTags: false,
  merge: true,
  uniqueKeys: false,
  prettyErrors: false,
  logLevel: "error",
} as const;

function offsetOf(document: Document, keys: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const place = pair?.key ?? node;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
  }
  return offset;
}

/** A node with its size in bytes and its depth, once its aliases are written out. */
interface Measured {
  node: unknown;
  size: number;
  depth: number;
}

/**
 * Puts in each alias's place the node that it names, and refuses what a plain value cannot hold.
 * The library expands merge keys with no limit and takes quadratic time over aliases and repeated
 * keys. This takes one pass, and measures an expansion without building it.
 */
function link(
  root: unknown,
  words: FileWords,
  refuse: (node: unknown, message: string) => never,
): void {
  const anchors = new Map<string, Measured | "open">();

  function follow(alias: Alias): Measured {
    const target = anchors.get(alias.source);
    if (target === "open") refuse(alias, words.aliasInside);
    return target ?? refuse(alias, words.notYaml(words.quoteStart("*")));
  }
  function measure(node: unknown): Measured {
    if (isAlias(node)) return follow(node);
    const measured = { node, size: 1, depth: 0 };
    function add(child: unknown): unknown {
      const inner = measure(child);
      measured.size += inner.size;
      measured.depth = Math.max(measured.depth, inner.depth + 1);
      if (measured.size > MAX_FILE_BYTES) refuse(child, words.aliasesTooLarge);
      if (measured.depth > MAX_DEPTH) refuse(child, words.tooDeep(MAX_DEPTH));
      return inner.node;
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    if (anchor) anchors.set(anchor, "open");
    if (isScalar(node)) {
      if (losesDigits(node)) node.value = node.source;
      measured.size = Buffer.byteLength(node.source ?? "") || 1;
    } else if (isSeq(node)) node.items = node.items.map(add);
    else if (isMap(node)) {
      const seen = new Set<string>();
      for (const pair of node.items) {
        const key = add(pair.key);
        if (!isScalar(key)) refuse(pair.key, words.quoteBracket);
        const name = String(key.value);
        if (seen.has(name)) refuse(pair.key, words.twice(clip(name, 60)));
        if (typeof key.value !== "symbol") seen.add(name);
        [pair.key, pair.value] = [key, add(pair.value)];
      }
    }
    if (anchor && anchors.get(anchor) === "open") anchors.set(anchor, measured);
    return measured;
  }
  measure(root);
}

/** Digits such as `007`, or too many for a number, are an id or a code and must stay as typed. */
function losesDigits({ value, source = "" }: Scalar): boolean {
  if (typeof value !== "number" || !/^\d+$/.test(source)) return false;
  return !Number.isSafeInteger(value) || String(value) !== source;
}

/** Each key and value that has no quotes, with the offset at which it begins. */
function unquotedIn(document: Document, text: string): (Unquoted & { offset: number })[] {
  const found: (Unquoted & { offset: number })[] = [];
  visit(document, {
    Scalar(key, { type, range }, ancestors): void {
      if (type !== "PLAIN" || !range) return;
      const [offset, end] = range;
      const parent = ancestors.at(-1);
      const inList = isSeq(parent) && parent.flow ? "bracketed" : "item";
      found.push({
        offset,
        source: text.slice(offset, end),
        place: typeof key === "number" ? inList : key ?? "value",
        beginsLine: /(^|\n) *$/.test(text.slice(Math.max(0, offset - NEARBY), offset)),
        after: text.slice(end, end + NEARBY).split("\n", 1)[0]!,
      });
    },
  });
  return found;
}

function fixFor(error: YAMLError, words: FileWords): string {
  const fixes: Record<string, string> = {
    BAD_SCALAR_START: words.quoteSymbol,
    BLOCK_AS_IMPLICIT_KEY: words.indentOrQuote,
    MULTIPLE_DOCS: words.severalDocuments,
    RESOURCE_EXHAUSTION: words.tooDeep(MAX_DEPTH),
    TAB_AS_INDENT: words.tabs,
    TAG_RESOLVE_FAILED: words.quoteStart("!"),
  };
  return fixes[error.code] ?? words.syntax(error.message);
}

/**
 * The index of the line to fix after a syntax error on line `at`, and how.
 * The parser often notices a mistyped key only on the line before or after it.
 */
function explain(
  error: YAMLError,
  lines: readonly string[],
  at: number,
  words: FileWords,
): { at: number; fix: string } {
  if (lines[at]?.startsWith("```")) return { at, fix: words.fence };
  for (const near of [at, at - 1, at + 1]) {
    const fix = slipOnLine(lines[near] ?? "", words);
    const isListText = near !== at && fix === words.colon && /^\s*- /.test(lines[near]!);
    if (fix && !isListText) return { at: near, fix };
  }
  return { at, fix: fixFor(error, words) };
}

/** How to read a YAML text. */
export interface ParseOptions {
  /** The line of the file on which the text begins. */
  firstLine?: number;
  words?: FileWords;
  /** A program wrote it, so nothing in it is a slip of the keyboard. */
  generated?: boolean;
}

/** Parses the YAML of the file at `path`. Throws `invalid_file`. */
export function parse(
  text: string,
  path: string,
  { firstLine = 1, words = FILE_WORDS, generated = false }: ParseOptions = {},
): YamlFile {
  checkSize(Buffer.byteLength(text), path, words);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  const document: Document = parseDocument(text, { ...OPTIONS, lineCounter });
  // Later syntax errors mostly follow from the first, and would only mislead.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const { at, fix } = explain(error, text.split("\n"), lineAt(error.pos[0]) - firstLine, words);
    throw invalidFile({ path, line: firstLine + at, message: words.notYaml(fix) });
  }
  try {
    const typed = generated ? [] : unquotedIn(document, text);
    const slips = typed.flatMap((each): Problem[] => {
      const slip = slipIn(each, words);
      if (!slip) return [];
      return [{ path, line: lineAt(each.offset) + slip.linesBelow, message: slip.message }];
    });
    if (slips.length > 0) throw invalidFile(...slips.slice(0, MAX_PROBLEMS));
    link(document.contents, words, (node, message) => {
      const line = isNode(node) && node.range ? lineAt(node.range[0]) : undefined;
      throw invalidFile({ path, line, message });
    });
    const lineOf: YamlFile["lineOf"] = (keys) => lineAt(offsetOf(document, keys));
    return { path, attrs: document.toJS(), words, lineOf };
  } catch (cause) {
    if (cause instanceof CountersignError) throw cause;
    const message = cause instanceof RangeError
      ? words.tooDeep(MAX_DEPTH)
      : words.notYaml(words.syntax(messageOf(cause)));
    throw invalidFile({ path, message });
  }
}

/** Cuts a Markdown text into its front matter, unparsed, and its body. Throws `invalid_file`. */
export function splitFrontMatter(
  text: string,
  path: string,
): { frontMatter: string; firstLine: number; body: string } {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  const start = lines.findIndex((line) => line.trim());
  const fence = lines[start]?.trimEnd();
  if (fence?.trim() !== "---") {
    const message = 'the file must begin with front matter between two "---" lines';
    throw invalidFile({ path, line: 1, message });
  }
  // A "---" that is indented further belongs to a value.
  const end = lines.findIndex((line, at) => at > start && [fence, "---"].includes(line.trimEnd()));
  if (end < 0) {
    const message = 'the front matter is not closed: add a "---" line below its last key';
    throw invalidFile({ path, line: start + 1, message });
  }
  return {
    frontMatter: lines.slice(start + 1, end).map((line) => `${line}\n`).join(""),
    firstLine: start + 2,
    body: lines.slice(end + 1).join("\n"),
  };
}

/** Parses a Markdown text with YAML front matter. Throws `invalid_file`. */
export function extract(text: string, path: string): YamlFile & { body: string } {
  const { frontMatter, firstLine, body } = splitFrontMatter(text, path);
  return { ...parse(frontMatter, path, { firstLine }), body };
}

/** A value as YAML that people can read and diff: no folded lines, no aliases. */
export function stringify(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    // What would look like a slip when it is read again gets quotes.
    Scalar(key, node): void {
      if (typeof node.value !== "string" || node.value.includes("\n")) return;
      const place = typeof key === "number" ? "item" : key ?? "value";
      const text = { source: node.value, place, beginsLine: key === null, after: "" } as const;
      if (slipIn(text, FILE_WORDS)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0 });
}
