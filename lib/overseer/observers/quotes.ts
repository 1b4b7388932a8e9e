// Whether a finding's quote is really there. Files and diffs are searched in constant memory.
import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pathInside } from "../../core/paths.ts";
import { linesOf } from "../../core/lines.ts";
import type { Redact } from "../../core/redact.ts";
import { isSecretPath } from "../../workspace/secrets.ts";

/** Where a quote was found. */
export type QuoteSource = "file" | "diff" | "verify_log";

const BATCH = 64 * 1024;

/** Text with white space set aside. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Whether any view of a file's lines holds the quote, as written or as an Observer was shown it. */
async function search(
  file: string,
  quote: string,
  redact: Redact,
  views: readonly ((line: string) => string)[],
): Promise<boolean> {
  const needle = squeeze(quote);
  const masked = quote.includes("[redacted]") ? views : [];
  const all = [...views, ...masked.map((view) => (line: string) => redact(view(line)))];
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
  const side = (other: string) => (line: string): string => line[0] === other ? "" : line.slice(1);
  return search(file, quote, redact, [(line) => line, side("+"), side("-")]);
}

/** Whether `quote` is in a file that an Observer may read. No other file is opened. */
export async function fileHolds(
  folder: string,
  path: string,
  quote: string,
  redact: Redact,
): Promise<boolean> {
  const real = await realpath(resolve(folder, path)).catch(() => undefined);
  const name = real && pathInside(await realpath(folder), real);
  if (!real || !name || isSecretPath(name) || /(^|\/)\.git(\/|$)/i.test(name)) return false;
  try {
    return (await stat(real)).isFile() && await search(real, quote, redact, [(line) => line]);
  } catch {
    // The Worker is at work, and may have just removed it.
    return false;
  }
}
