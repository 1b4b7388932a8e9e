// The one place that names the YAML library.
import { Buffer } from "node:buffer";
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  stringify as stringifyYaml,
  type YAMLError,
} from "npm:yaml@^2.9.1";
import { CountersignError, messageOf } from "./errors.ts";
import { clip } from "./escape.ts";
import { invalidFile } from "./problems.ts";
import { checkSize, MAX_FILE_BYTES } from "./text_file.ts";

/** A parsed YAML text that still knows where its values stand. */
export interface YamlFile {
  path: string;
  attrs: unknown;
  /** The line of the value at `keys`, or of its nearest ancestor that is in the file. */
  lineOf(keys: readonly PropertyKey[]): number;
}

const MAX_DEPTH = 100;
const TOO_DEEP = `values nest past the limit of ${MAX_DEPTH} levels`;

// Only what JSON can hold, whatever tags or directives the file has. `link` finds repeated keys.
const OPTIONS = {
  schema: "core",
  resolveKnownTags: false,
  merge: true,
  uniqueKeys: false,
  prettyErrors: false,
  logLevel: "error",
} as const;

const MENDS: Record<string, string> = {
  BAD_SCALAR_START: "put a value that begins with a symbol in quotes",
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put a value that contains ": " in quotes',
  MULTIPLE_DOCS: 'the file holds several YAML documents: remove this "---"',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: "YAML does not allow tabs here: indent with spaces",
  TAG_RESOLVE_FAILED: 'put a value that begins with "!" in quotes',
};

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
function link(root: unknown, refuse: (node: unknown, message: string) => never): void {
  const anchors = new Map<string, Measured | "open">();

  function follow(alias: Alias): Measured {
    const target = anchors.get(alias.source);
    if (target === "open") refuse(alias, "this alias stands inside the value that it names");
    return target ?? refuse(alias, 'not valid YAML: put a value that begins with "*" in quotes');
  }
  function measure(node: unknown): Measured {
    if (isAlias(node)) return follow(node);
    const measured = { node, size: 1, depth: 0 };
    function add(child: unknown): unknown {
      const inner = measure(child);
      measured.size += inner.size;
      measured.depth = Math.max(measured.depth, inner.depth + 1);
      if (measured.size > MAX_FILE_BYTES) refuse(child, "aliases expand past the limit of 256 KiB");
      if (measured.depth > MAX_DEPTH) refuse(child, TOO_DEEP);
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
        if (!isScalar(key)) refuse(pair.key, 'put a value that begins with "{" or "[" in quotes');
        const name = String(key.value);
        if (seen.has(name)) refuse(pair.key, `"${clip(name, 60)}" is given twice: keep one`);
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

function mendFor(error: YAMLError, line: string): string {
  if (line.startsWith("```")) return 'remove the "```" lines';
  if (/^\s*[\w-]+:[\u00a0\u3000]/.test(line)) return "retype the special space after the colon";
  if (/^\s*[\w-]+(：|:[^\s/])/.test(line)) return 'write ": " after the key, with the space';
  return MENDS[error.code] ?? error.message;
}

/** Parses YAML that begins on line `firstLine` of the file at `path`. Throws `invalid_file`. */
export function parse(text: string, path: string, firstLine = 1): YamlFile {
  checkSize(Buffer.byteLength(text), path);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  const document: Document = parseDocument(text, { ...OPTIONS, lineCounter });
  // Later syntax errors mostly follow from the first, and would only mislead.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const line = lineAt(error.pos[0]);
    const mend = mendFor(error, text.split("\n")[line - firstLine] ?? "");
    throw invalidFile({ path, line, message: `not valid YAML: ${mend}` });
  }
  try {
    link(document.contents, (node, message) => {
      const line = isNode(node) && node.range ? lineAt(node.range[0]) : undefined;
      throw invalidFile({ path, line, message });
    });
    return { path, attrs: document.toJS(), lineOf: (keys) => lineAt(offsetOf(document, keys)) };
  } catch (cause) {
    if (cause instanceof CountersignError) throw cause;
    const message = cause instanceof RangeError ? TOO_DEEP : `not valid YAML: ${messageOf(cause)}`;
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
  return { ...parse(frontMatter, path, firstLine), body };
}

/** A value as YAML that people can read and diff: no folded lines, no aliases. */
export function stringify(value: unknown): string {
  return stringifyYaml(value, { lineWidth: 0, aliasDuplicateObjects: false });
}
