import type { Buffer } from "node:buffer";
import type { Language, Marker, TestSpan } from "./language.ts";
import { languageOf } from "./languages.ts";
import { closing, mask, type Masked } from "./mask.ts";

/** A marker, with the text around it by which it is known again after a move. */
export interface Mark extends Marker {
  context: string;
  /** The line above it, by which it is known again when what it guards is rewritten. */
  above: string;
}

/** One version of one file. */
export interface Facts {
  path: string;
  source: Masked;
  language?: Language;
  tests: Test[];
  /** Skips that are in no test: on a group, a class or the file. */
  skips: Mark[];
  pragmas: Mark[];
  conflicts: Mark[];
  /** Whether it is test code, whose assertions count. */
  isTestCode: boolean;
  /** Where each line starts, as far as that was needed. */
  lines?: number[];
}

/** A test in one version of a file. */
export interface Test extends TestSpan {
  file: Facts;
  skips: Mark[];
}

const DOCUMENT = /\.(md|mdx|markdown|rst|txt|adoc)$/i;
const RECORDING = /\.(patch|diff|snap|golden)$/i;
const CONFLICT_EDGE = /^(?:<{7}|>{7})(?: .*)?$/gm;
const FENCED = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))/gm;
const LONGEST_ASSERTION = 1000;
/** An assertion that cannot fail, with white space removed. */
const VACUOUS = new RegExp(
  `^(?:${
    [
      String.raw`(?:assert|require)(?:\.?ok|\.?True|_?!)?\(?(?:t,)?(?:true|1)\)?`,
      String.raw`(?:assert|require)[\w.]*?eq(?:uals?)?!?\((?:t,)?(?<a>\w+),\k<a>\)`,
      String.raw`assert(?<b>\w+)==\k<b>`,
      String.raw`expect\((?<c>\w+)\)\.to(?:Be|Equal)\(\k<c>\)`,
      String.raw`expect\(true\)\.toBeTruthy\(\)`,
    ].join("|")
  });?$`,
  "i",
);

function lineAround(text: string, at: number): string {
  const near = text.slice(Math.max(at - 200, 0), at + 200);
  const here = Math.min(at, 200);
  const end = near.indexOf("\n", here);
  return near.slice(near.lastIndexOf("\n", here) + 1, end < 0 ? undefined : end);
}

/** A marker on a line of its own is known by the next line, which it guards. */
function marked({ text }: Masked, marker: Marker): Mark {
  const line = lineAround(text, marker.at).trim();
  const alone = /^(\/[/*]|#|@|\{\/\*)/.test(line);
  const guarded = alone ? lineAround(text, text.indexOf("\n", marker.at) + 1).trim() : "";
  const near = text.slice(Math.max(marker.at - 400, 0), marker.at);
  const above = near.split("\n").slice(0, -1).findLast((each) => each.trim())?.trim() ?? "";
  const label = marker.label.replace(/\s+/g, " ").trim();
  return { ...marker, label, context: guarded || line, above };
}

function pragmasOf(source: Masked, { commentPragma, codePragma }: Language): Marker[] {
  const inComments = source.comments.flatMap(([at, end]) => {
    const found = commentPragma?.exec(source.text.slice(at, end));
    // Far into a comment that has its line to itself, it guards no code.
    const idle = found?.index && !lineAround(source.code, at).trim();
    return found && !idle ? [{ at, label: found[1]! }] : [];
  });
  const inCode = [...(codePragma ? source.code.matchAll(codePragma) : [])]
    .map(({ 0: found, index: at }) => ({ at, label: source.text.slice(at, at + found.length) }));
  return [...inComments, ...inCode];
}

/** One marker for each conflict. A document may show one in a code fence, or a part of one. */
function conflictsOf(path: string, { text, code }: Masked): Marker[] {
  if (RECORDING.test(path)) return [];
  const isDocument = DOCUMENT.test(path);
  const visible = isDocument ? text.replace(FENCED, (block) => " ".repeat(block.length)) : code;
  const found = [...text.matchAll(CONFLICT_EDGE)].filter(({ index }) => visible[index] !== " ");
  const edges = found.map(([edge]) => edge[0]).join("");
  return found.filter((_, at) =>
    isDocument ? edges.startsWith("<>", at) : edges[at] === "<" || edges[at - 1] !== "<"
  ).map(({ 0: edge, index }) => ({ at: index, label: edge.slice(0, 7) }));
}

/** What signals need to know about a file. `collected` false says that no runner will see it. */
export function factsOf(path: string, bytes: Buffer, collected = true): Facts {
  if (bytes[0] === 0xef && bytes[1] === 0xbb) bytes = bytes.subarray(3); // A BOM.
  const source: Masked = { text: "", code: "", comments: [] };
  const language = languageOf(path);
  const text = bytes.toString("latin1");
  const isTestCode = collected && (language?.holdsTests(path, text) ?? false);
  const facts: Facts = {
    ...{ path, source, language, isTestCode },
    ...{ tests: [], skips: [], pragmas: [], conflicts: [] },
  };
  const conflicted = text.includes("<<<<<<<") || text.includes(">>>>>>>");
  if (!language && (!conflicted || text.includes("\0"))) return facts;
  const hinted = language?.pragmaHint.test(text);
  if (!isTestCode && !hinted && !conflicted) return facts;

  Object.assign(source, language ? mask(text, language.syntax, bytes) : { text, code: text });
  const mark = (marker: Marker) => marked(source, marker);
  if (conflicted) facts.conflicts = conflictsOf(path, source).map(mark);
  if (language && hinted) facts.pragmas = pragmasOf(source, language).map(mark);
  if (!language || !isTestCode) return facts;

  facts.tests = language.tests(source)
    .map(({ name, start, body, end }) => ({ name, start, body, end, file: facts, skips: [] }));
  let at = 0;
  for (const skip of language.skips(source).sort((a, b) => a.at - b.at)) {
    while (facts.tests[at] && facts.tests[at]!.end <= skip.at) at++;
    const test = facts.tests[at];
    (test && test.start <= skip.at ? test : facts).skips.push(mark(skip));
  }
  return facts;
}

/** The line, from 1, of an offset in a file. */
export function lineOf(file: Facts, offset: number): number {
  const lines = file.lines ??= [0];
  while (lines.at(-1)! <= offset) {
    lines.push(file.source.text.indexOf("\n", lines.at(-1)) + 1 || Infinity);
  }
  let [low, high] = [0, lines.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (lines[middle]! <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

/** An assertion, with its text free of layout. */
export interface Assertion {
  at: number;
  text: string;
}

function assertionsBetween({ source, language }: Facts, start: number, end: number): Assertion[] {
  const code = source.code.slice(start, end);
  const pattern = language!.assertion;
  const assertions = [];
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(code));) {
    const limit = Math.min(found.index + LONGEST_ASSERTION, code.length);
    const last = pattern.lastIndex - 1;
    const headEnd = code[last] === "(" ? closing(code, last, limit) : last;
    const lineEnd = code.slice(headEnd, limit).indexOf("\n");
    const { length } = code.slice(found.index, lineEnd < 0 ? limit : headEnd + lineEnd).trimEnd();
    const at = start + found.index;
    const text = source.text.slice(at, at + length).replace(/\s+|,(?=\s*\))/g, "");
    const noMatcher = /^expect\($/i.test(found[0]) &&
      !/^\s*\./.test(code.slice(headEnd, headEnd + 200)) &&
      headEnd < found.index + LONGEST_ASSERTION;
    if (!noMatcher && !VACUOUS.test(text)) assertions.push({ at, text });
  }
  return assertions;
}

/** The assertions in a test that can fail. */
export function assertionsIn({ file, body, end }: Test): Assertion[] {
  return assertionsBetween(file, body, end);
}

/** The assertions of a file's test code that are in no test: those of helpers and hooks. */
export function helperAssertions(file: Facts): Assertion[] {
  if (!file.isTestCode) return [];
  const { code } = file.source;
  const first = file.language?.testCodeStart?.(file.path, code) ?? 0;
  return [0, ...file.tests.map(({ end }) => end)].flatMap((after, at) => {
    const [start, end] = [Math.max(after, first), file.tests[at]?.start ?? code.length];
    return end - start > 6 ? assertionsBetween(file, start, end) : [];
  });
}
