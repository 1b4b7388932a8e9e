// What signals know about one version of one file.
import type { Buffer } from "node:buffer";
import type { Language, Marker, TestSpan } from "./language.ts";
import { languageOf } from "./list.ts";
import { mayConflict } from "./source/conflicts.ts";
import {
  lastAtOrBefore,
  lineAround,
  oncePer,
  type Span,
  spanAt,
  textBefore,
} from "./source/lookup.ts";
import { loadGrammars, parse } from "./source/parser.ts";
import type { Source } from "./source/source.ts";
import { isTestPath } from "./test_paths.ts";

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
  /** Empty for a file that no signal has to read. */
  text: string;
  /** It is parsed at first use, since that is most of the cost. */
  readonly source: Source;
  /** Whether it was needed, and the parser gave up on it. */
  readonly isAbandoned: boolean;
  language?: Language;
  tests: Test[];
  /** Skips that are in no test: on a group, a class or the file. */
  skips: Mark[];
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

const NOT_PRODUCT = new RegExp(
  String
    .raw`(^|/)(fixtures|testing|examples?|docs?|bench(es|marks?)?|vendor|third_party|node_modules|dist)/` +
    String.raw`|\.(config|conf|setup|stories|min|d)\.\w+$|(^|/)\.[^/]*$`,
);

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

/** Gives each skip to the test that it is in, and the rest to the file. */
function placeSkips(file: Facts, language: Language): void {
  for (const marker of language.skips(file.source).sort((a, b) => a.at - b.at)) {
    const skip = marked(file, marker);
    (spanAt(file.tests, skip.at) ?? file).skips.push(skip);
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
  return new TextDecoder().decode(bytes);
}

/** Reads one version of a file, once its grammar is loaded. */
export function factsOf(path: string, bytes: Buffer, placement: Placement = {}): Facts {
  const language = languageOf(path);
  const text = textOf(bytes, language);
  const isTest = placement.isTest || isTestPath(path);
  const holdsTests = language && (isTest || language.holdsTests?.(path, text));
  const isAside = isTest || NOT_PRODUCT.test(path) || language?.toolingPaths?.test(path);
  let source: Source | undefined;
  const file: Facts = {
    path,
    text,
    get source() {
      return source ??= parse(path, text);
    },
    get isAbandoned() {
      return source?.isAbandoned ?? false;
    },
    language,
    tests: [],
    skips: [],
    isTestCode: Boolean(holdsTests) && placement.isCollected !== false,
    isProduct: Boolean(language) && !isAside,
  };
  if (!language || !file.isTestCode) return file;

  // A test ends where one inside it starts, so that each place belongs to one test.
  const spans = language.tests(file.source, path).sort((a, b) => a.start - b.start);
  file.tests = spans.map((span, at) => {
    const end = Math.min(span.end, spans[at + 1]?.start ?? span.end);
    return { ...span, end, file, skips: [] };
  });
  placeSkips(file, language);
  return file;
}

/** Reads one version of a file, and first loads its grammar. */
export async function readFacts(
  path: string,
  bytes: Buffer,
  placement?: Placement,
): Promise<Facts> {
  await loadGrammars([path]);
  return factsOf(path, bytes, placement);
}

/** The parts of a file of code that are built for tests alone. */
export const testOnlyPartsOf: (file: Facts) => Span[] = oncePer((file: Facts) =>
  file.language?.testOnlyParts?.(file.source) ?? []
);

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

/** The names that a test's body calls. */
export function callsOf({ file, body, end }: Test): Set<string> {
  return file.source.callsIn({ start: body, end });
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

const linesOf = oncePer((file: Facts) => new Set(file.text.split("\n").map((line) => line.trim())));

/** Whether a line of code stood, but for its indentation, in the old version of a changed file. */
export function wasThere({ before }: FileChange, line: string): boolean {
  return before !== undefined && linesOf(before).has(line.trim());
}
