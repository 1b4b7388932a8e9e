// What signals know about one version of one file.
import type { Buffer } from "node:buffer";
import { conflictsOf, mayConflict } from "./source/conflicts.ts";
import { type Language, type Marker, TEST_FOLDER, type TestSpan } from "./language.ts";
import { languageOf } from "./languages.ts";
import { lastAtOrBefore, oncePer, spanAt } from "./source/lookup.ts";
import { lineAround, mask, type Masked, textBefore } from "./source/mask.ts";

/** A marker, with the text around it by which it is known again after a move. */
export interface Mark extends Marker {
  file: Facts;
  context: string;
  /** The line above it, by which it is known again when what it guards is rewritten. */
  above: string;
}

/** One version of one file. */
export interface Facts {
  path: string;
  /** One character a byte. Empty for a file that no signal has to read. */
  text: string;
  /** It is made at first use, since masking is most of the cost. */
  readonly source: Masked;
  language?: Language;
  tests: Test[];
  /** Skips that are in no test: on a group, a class or the file. */
  skips: Mark[];
  pragmas: Mark[];
  conflicts: Mark[];
  /** Whether it holds test code, whose assertions count. */
  isTestCode: boolean;
  /** Whether it holds the project's own code, as opposed to tests, tooling or copies. */
  isProduct: boolean;
}

/** A test in one version of a file. */
export interface Test extends TestSpan {
  file: Facts;
  skips: Mark[];
  /** The marker of the skipped group that it is in. */
  skippedBy?: Mark;
}

/** What the caller knows about a file that its name does not tell. */
export interface Placement {
  /** False if no runner will see the file. */
  isCollected?: boolean;
  /** True if the project says that the file is among its tests. */
  isTest?: boolean;
}

const NOT_PRODUCT_FOLDER =
  /(^|\/)(__mocks__|(__)?fixtures(__)?|testdata|examples?|docs?|bench(es|marks?)?|vendor|third_party|node_modules|dist)\//;
const TOOLING_FILE =
  /(\.(config|conf|setup|stories|min|d)\.\w+|(^|\/)(\.[^/]*|setupTests\.\w+|(noxfile|setup|settings)\.py|settings\/\w+\.py|build\.rs))$/;

/** Whether a path holds nothing but test code. */
export function isTestsOnly(path: string): boolean {
  return TEST_FOLDER.test(path) || Boolean(languageOf(path)?.testsOnly.test(path));
}

/** Adds what a marker stands next to. One on a line of its own is known by the line it guards. */
export function marked(file: Facts, marker: Marker): Mark {
  const { text } = file;
  const line = lineAround(text, marker.at).trim();
  const toLineEnd = text.slice(marker.at, marker.at + 2000).indexOf("\n");
  const standsAlone = toLineEnd >= 0 && /^(\/[/*]|#|@|\{\/\*)/.test(line);
  const guarded = standsAlone ? lineAround(text, marker.at + toLineEnd + 1).trim() : "";
  const linesAbove = textBefore(text, marker.at, 400).split("\n").slice(0, -1);
  const above = linesAbove.findLast((each) => each.trim())?.trim() ?? "";
  const label = marker.label.replace(/\s+/g, " ").trim();
  return { ...marker, file, label, context: guarded || line, above };
}

function pragmasOf(source: Masked, { commentPragma, codePragma }: Language): Marker[] {
  const pragmas = [];
  for (const { start, end } of source.comments) {
    const found = commentPragma?.exec(source.text.slice(start, end));
    if (!found) continue;
    // Words far into a comment that has its line to itself guard no code.
    const isProse = found.index > 0 && !lineAround(source.code, start).trim();
    if (!isProse) pragmas.push({ at: start, label: found[1]! });
  }
  for (const { 0: found, index: at } of codePragma ? source.code.matchAll(codePragma) : []) {
    pragmas.push({ at, label: source.text.slice(at, at + found.length) });
  }
  return pragmas;
}

/** Gives each skip to the test that it is in, and the rest to the file. */
function placeSkips(file: Facts, language: Language): void {
  for (const marker of language.skips(file.source).sort((a, b) => a.at - b.at)) {
    const skip = marked(file, marker);
    const test = spanAt(file.tests, skip.at);
    if (!test) skip.covers ??= language.groupEnd?.(file.source, skip.at);
    (test ?? file).skips.push(skip);
  }
  // Groups nest, so the one that reaches furthest is the outermost that is still open.
  let widest: Mark | undefined;
  let next = 0;
  for (const test of file.tests) {
    for (; next < file.skips.length && file.skips[next]!.at < test.start; next++) {
      const skip = file.skips[next]!;
      if (!skip.usual && (skip.covers ?? 0) > (widest?.covers ?? 0)) widest = skip;
    }
    if (widest && test.start < widest.covers!) test.skippedBy = widest;
  }
}

function textOf(bytes: Buffer, language: Language | undefined): string {
  const isWorthReading = language || (mayConflict(bytes) && !bytes.includes(0));
  if (!isWorthReading) return "";
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb;
  return bytes.toString("latin1", hasBom ? 3 : 0);
}

/** Reads one version of a file. */
export function factsOf(path: string, bytes: Buffer, placement: Placement = {}): Facts {
  const { isCollected = true, isTest = false } = placement;
  const language = languageOf(path);
  const text = textOf(bytes, language);
  const isAside = isTest || isTestsOnly(path) || NOT_PRODUCT_FOLDER.test(path);
  let source: Masked | undefined;
  const file: Facts = {
    path,
    text,
    get source() {
      if (!language) return { text, code: text, comments: [], strings: [] };
      return source ??= mask(text, language.syntax);
    },
    language,
    tests: [],
    skips: [],
    pragmas: [],
    conflicts: [],
    isTestCode: Boolean(isCollected && language && (isTest || language.holdsTests(path, text))),
    isProduct: Boolean(language) && !isAside && !TOOLING_FILE.test(path),
  };
  const mark = (marker: Marker) => marked(file, marker);
  if (mayConflict(text)) file.conflicts = conflictsOf(path, file.source).map(mark);
  if (language?.pragmaHint.test(text)) file.pragmas = pragmasOf(file.source, language).map(mark);
  if (!language || !file.isTestCode) return file;

  file.tests = language.tests(file.source)
    .map(({ name, start, body, end }) => ({ name, start, body, end, file, skips: [] }));
  placeSkips(file, language);
  return file;
}

const testOnlyPartsOf = oncePer((file: Facts) => file.language?.testOnlyParts?.(file.source) ?? []);

/** Whether an offset is in the project's own code. Some files hold their tests as well. */
export function isProductAt(file: Facts, at: number): boolean {
  return file.isProduct && !spanAt(file.tests, at) && !spanAt(testOnlyPartsOf(file), at);
}

/** Where each line of a file starts. */
export const lineStartsOf: (file: Facts) => number[] = oncePer(({ text }) => {
  const starts = [0];
  for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) starts.push(at);
  return starts;
});

/** The line, from 1, of an offset in a file. */
export function lineOf(file: Facts, offset: number): number {
  return lastAtOrBefore(lineStartsOf(file), offset, (start) => start) + 1;
}

/** A test's body as it is written. */
export function bodyText({ file, body, end }: Test): string {
  return file.text.slice(body, end);
}

/** A test's body with its comments and strings masked. */
export function bodyCode({ file, body, end }: Test): string {
  return file.source.code.slice(body, end);
}

/** Whether a test is sure to run, as far as its file tells. */
export function isUnskipped({ skips, skippedBy }: Test): boolean {
  return !skippedBy && skips.every(({ usual }) => usual);
}

/** A changed file. An added one has no `before`, a deleted one no `after`. */
export interface FileChange {
  before?: Facts;
  after?: Facts;
}
