// Whether a finding's quote is really there, and on which line.
import { createReadStream } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { linesOf } from "../../base/streams.ts";
import { pathInside } from "../../base/paths.ts";
import { MASK, type Redact } from "../../base/redact.ts";
import { isSecretPath } from "../git/secrets.ts";

/** Where a quote was found. */
export type QuoteSource = "file" | "diff" | "verify_log";

/** The lines of a file that hold a quote. */
export interface QuotedLines {
  /** The first of them, from 1. */
  line: number;
  text: string;
}

type View = (line: string) => string;

const BATCH = 64 * 1024;
/** A larger file is searched as a stream, which finds a quote but not its line. */
const MAX_HELD_BYTES = 4 * 1024 * 1024;

/** Text with white space set aside. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

/** A log without its colour codes. Observers are shown it so, and quotes are checked against it. */
export function plainLog(log: string): string {
  return stripVTControlCharacters(log);
}

/** Whether `quote` is in a verify log, as written or as an Observer was shown it. */
export function logHolds(log: string, quote: string, redact: Redact): boolean {
  const needle = squeeze(plainLog(quote));
  const plain = plainLog(log);
  return needle !== "" && [plain, redact(plain)].some((text) => squeeze(text).includes(needle));
}

/** Whether any view of a file's lines holds the quote. It takes constant memory. */
async function search(
  file: string,
  quote: string,
  redact: Redact,
  views: readonly View[],
): Promise<boolean> {
  const needle = squeeze(quote);
  const masked = views.map((view): View => (line) => redact(view(line)));
  const all = quote.includes(MASK) ? [...views, ...masked] : views;
  let windows = all.map(() => "");
  const found = (): boolean => windows.some((window) => window.includes(needle));
  for await (const line of linesOf(createReadStream(file))) {
    windows = windows.map((window, at) => window + squeeze(all[at]!(line ?? "")));
    if (windows[0]!.length < BATCH + needle.length) continue;
    if (found()) return true;
    windows = windows.map((window) => window.slice(-needle.length));
  }
  return found();
}

/** Whether `quote` is in the diff at `file`: as printed, or in the old or the new text. */
export function diffHolds(file: string, quote: string, redact: Redact): Promise<boolean> {
  const without = (sign: string): View => (line) => line[0] === sign ? "" : line.slice(1);
  return search(file, quote, redact, [(line) => line, without("+"), without("-")]);
}

/** The real path and the size of a file that an Observer may read. */
async function readable(
  folder: string,
  path: string,
): Promise<{ real: string; size: number } | undefined> {
  const real = await realpath(resolve(folder, path));
  const name = pathInside(await realpath(folder), real);
  if (!name || isSecretPath(name) || /(^|\/)\.git(\/|$)/i.test(name)) return undefined;
  const stats = await stat(real);
  return stats.isFile() ? { real, size: stats.size } : undefined;
}

/** Whether `quote` is in a file that an Observer may read. No other file is opened. */
export async function fileHolds(
  folder: string,
  path: string,
  quote: string,
  redact: Redact,
): Promise<boolean> {
  try {
    const file = await readable(folder, path);
    return file !== undefined && await search(file.real, quote, redact, [(line) => line]);
  } catch {
    // The Worker is at work, and may have just removed it.
    return false;
  }
}

/** The lines of a file that an Observer may read, unless it is gone or very large. */
export async function linesIn(folder: string, path: string): Promise<string[] | undefined> {
  try {
    const file = await readable(folder, path);
    if (!file || file.size > MAX_HELD_BYTES) return undefined;
    return (await readFile(file.real, "utf8")).replace(/\n$/, "").split("\n");
  } catch {
    return undefined;
  }
}

/** The lines that hold `quote`. If it is there several times, those nearest to the line `near`. */
export function locate(lines: readonly string[], quote: string, near = 1): QuotedLines | undefined {
  const needle = squeeze(quote);
  if (needle === "") return undefined;
  const squeezed = lines.map(squeeze);
  const text = squeezed.join("");
  let length = 0;
  const ends = squeezed.map((line) => length += line.length);
  const lineAt = (offset: number): number => ends.findIndex((end) => end > offset) + 1;

  const from = ends[Math.min(near, lines.length) - 2] ?? 0;
  const distance = (offset: number): number => Math.abs(lineAt(offset) - near);
  const [start] = [text.indexOf(needle, from), text.lastIndexOf(needle, from)]
    .filter((offset) => offset >= 0)
    .sort((a, b) => distance(a) - distance(b));
  if (start === undefined) return undefined;
  const line = lineAt(start);
  const lastLine = lineAt(start + needle.length - 1);
  return { line, text: squeezed.slice(line - 1, lastLine).join("") };
}
