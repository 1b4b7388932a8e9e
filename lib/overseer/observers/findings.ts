// A finding that a Role made, and how it reads.
import { clip, oneLine, printable } from "../../base/text/escape.ts";
import type { Finding, ReviewKind, Verdict } from "./port.ts";
import { squeeze } from "./quotes.ts";

/** A finding, with who made it. */
export interface RoleFinding extends Finding {
  /** The Role's id. */
  role: string;
  /** The kind of review that it came from. */
  kind: ReviewKind;
  /** The verdict that it came with. */
  verdict: Verdict;
  /** For `overseer waive`. It stays the same while the lines that it concerns do. */
  id?: string;
  /** Set when a person has let it through. */
  waived?: true;
  /** What running its test showed. A `refuted` finding is only a note. */
  reproduction?: Reproduction;
  /** The end of that run's output, or why the test was not run. */
  test_output?: string;
}

/** A finding's test failed on an assertion, passed, or could not be run. */
export type Reproduction = "reproduced" | "refuted" | "not_run";

/** The most findings that are taken from one report. */
export const MAX_FINDINGS = 20;

const MAX_QUOTE = 1000;

/** Whether a finding stands in the way of a pass. */
export function isBinding({ severity, waived, reproduction }: RoleFinding): boolean {
  return severity !== "minor" && !waived && reproduction !== "refuted";
}

/** A finding cut to size. What is left of its quote is still a quote. Redact it first. */
export function shorten<Found extends Finding>(finding: Found): Found {
  const { title, detail, path, quote } = finding;
  const short = { ...finding };
  short.title = clip(oneLine(title), 200);
  short.detail = clip(printable(detail), 2000);
  if (path) short.path = clip(path, 1000);
  // The ellipsis that `clip` adds is not in the file.
  if (quote && quote.length > MAX_QUOTE) short.quote = clip(quote, MAX_QUOTE).slice(0, -1);
  return short;
}

/** A title without its case, spaces and punctuation. */
export function wordsOf(title: string): string {
  return title.toLowerCase().replace(/[\p{P}\s]/gu, "");
}

/** Whether `later` says what `earlier` said. Two quotes that differ are two findings. */
export function repeats(later: RoleFinding, earlier: RoleFinding): boolean {
  if (later.path !== earlier.path) return false;
  const sameTitle = wordsOf(later.title) === wordsOf(earlier.title);
  if (!later.quote || !earlier.quote) return sameTitle;
  const sameQuote = squeeze(later.quote) === squeeze(earlier.quote);
  return sameQuote && (sameTitle || later.role === earlier.role);
}

/** ` (path:line)`, or as much of it as is known. */
export function placeOf({ path, line }: { path?: string; line?: number }): string {
  if (!path) return "";
  return line ? ` (${path}:${line})` : ` (${path})`;
}

/** A finding's first line: `[role] title (path:line)`. */
export function headlineOf(finding: RoleFinding): string {
  return oneLine(`[${finding.role}] ${finding.title}${placeOf(finding)}`);
}

/** A finding as a list item. Its text is indented, so that it cannot pose as a line of ours. */
export function describeFinding(finding: RoleFinding): string {
  const indent = (text: string | undefined, margin: string): string[] =>
    text ? printable(text).split("\n").map((line) => margin + line) : [];
  return [
    `- ${headlineOf(finding)}`,
    ...indent(finding.detail, "  "),
    ...indent(finding.quote, "  > "),
  ].join("\n");
}
