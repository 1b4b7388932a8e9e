// The one place that names the YAML library.
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify as stringifyYaml,
} from "npm:yaml@^2.9.1";
import { messageOf } from "./errors.ts";
import { invalidFile } from "./problems.ts";
import { MAX_FILE_BYTES } from "./text_file.ts";

/** A parsed YAML text that still knows where its values stand. */
export interface YamlFile {
  path: string;
  attrs: unknown;
  /** The line of the value at `keys`, or of its nearest ancestor that is in the file. */
  lineOf(keys: readonly PropertyKey[]): number;
}

const MENDS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put a value that contains ": " in quotes',
  DUPLICATE_KEY: "this key is given twice: keep one",
  MULTIPLE_DOCS: 'the file holds several YAML documents: remove this "---"',
  TAB_AS_INDENT: "YAML does not allow tabs here: indent with spaces",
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

/** Throws when aliases expand past the limit, without ever building the expansion. */
function checkExpansion(value: unknown): void {
  let size = 0;
  for (const pending = [value]; pending.length > 0;) {
    const next = pending.pop();
    size += typeof next === "string" ? next.length || 1 : 1;
    if (size > MAX_FILE_BYTES) throw new Error("aliases expand past the limit of 256 KiB");
    if (typeof next !== "object" || next === null) continue;
    for (const [key, inner] of Object.entries(next)) {
      if (!Array.isArray(next)) size += key.length;
      pending.push(inner);
    }
  }
}

/** Parses YAML that begins on line `firstLine` of the file at `path`. Throws `invalid_file`. */
export function parse(text: string, path: string, firstLine = 1): YamlFile {
  if (text.includes("\0")) {
    throw invalidFile({ path, message: "the file is not UTF-8 text: save it as UTF-8" });
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(text, options);
  // Later syntax errors mostly follow from the first, and would only mislead.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const message = `not valid YAML: ${MENDS[error.code] ?? error.message}`;
    throw invalidFile({ path, line: lineAt(error.pos[0]), message });
  }
  try {
    const attrs: unknown = document.toJS({ maxAliasCount: -1 });
    checkExpansion(attrs);
    return { path, attrs, lineOf: (keys) => lineAt(offsetOf(document, keys)) };
  } catch (cause) {
    throw invalidFile({ path, message: `not usable YAML: ${messageOf(cause)}` });
  }
}

/** Cuts a Markdown text into its front matter, unparsed, and its body. Throws `invalid_file`. */
export function splitFrontMatter(
  text: string,
  path: string,
): { frontMatter: string; firstLine: number; body: string } {
  const match = /^(\s*---[ \t]*\n)([^]*?)(?<=\n)[ \t]*---[ \t]*(?:\n|$)/.exec(text);
  if (!match) {
    const message = 'the file must begin with front matter between two "---" lines';
    throw invalidFile({ path, line: 1, message });
  }
  const [whole, opening = "", frontMatter = ""] = match;
  return { frontMatter, firstLine: opening.split("\n").length, body: text.slice(whole.length) };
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
