// From what an Observer returned to what a Worker is told.
import { pathInside } from "../../core/paths.ts";
import { CountersignError } from "../../core/errors.ts";
import { clip, oneLine, printable } from "../../text/escape.ts";
import { isObject } from "../../core/json.ts";
import type { ReviewKind } from "./evidence.ts";
import type { Finding, Report, Verdict } from "./port.ts";
import { squeeze } from "./quotes.ts";

/** A finding, with who made it. */
export interface RoleFinding extends Finding {
  /** The Role's id. */
  role: string;
  /** The kind of review that it came from. */
  kind: ReviewKind;
  /** The verdict that it came with. */
  verdict: Verdict;
}

/** The most findings that are taken from one report. */
export const MAX_FINDINGS = 20;

function invalid(fault: string): CountersignError {
  return new CountersignError("failed", "invalid_report", `its report ${fault}`);
}

const textOf = (value: unknown): string => typeof value === "string" ? value.trim() : "";

function readFinding(value: unknown, folder: string): Finding {
  if (!isObject(value) || !(textOf(value.title) || textOf(value.detail))) {
    throw invalid("has a finding with no text");
  }
  const [path, quote, line] = [textOf(value.path), textOf(value.quote), value.line];
  return {
    title: textOf(value.title) || textOf(value.detail),
    detail: textOf(value.detail),
    ...path && { path: pathInside(folder, path) || path },
    ...Number.isSafeInteger(line) && Number(line) > 0 && { line: Number(line) },
    ...quote && { quote },
  };
}

/** Checks the shape of what a runner returned. Throws `invalid_report`. */
export function readReport(value: unknown, folder: string): Report {
  const { verdict, summary, findings = [] } = isObject(value) ? value : {} as Partial<Report>;
  if (verdict !== "approve" && verdict !== "revise" && verdict !== "block") {
    throw invalid("has no verdict");
  }
  if (!Array.isArray(findings)) throw invalid("has no list of findings");
  if (verdict !== "approve" && findings.length === 0) {
    throw invalid(`says "${verdict}" with no finding`);
  }
  return {
    verdict,
    summary: textOf(summary),
    findings: findings.map((finding) => readFinding(finding, folder)),
  };
}

/** A finding cut to size. What is left of its quote is still a quote. Redact it first. */
export function shorten<Found extends Finding>(finding: Found): Found {
  const { title, detail, path, quote } = finding;
  return {
    ...finding,
    title: clip(oneLine(title), 200),
    detail: clip(printable(detail), 2000),
    ...path && { path: clip(path, 1000) },
    ...quote && { quote: quote.length > 1000 ? clip(quote, 1000).slice(0, -1) : quote },
  };
}

/** Whether `later` says what `earlier` said. Two quotes that differ are two findings. */
export function repeats(later: RoleFinding, earlier: RoleFinding): boolean {
  const words = (title: string): string => title.toLowerCase().replace(/[\p{P}\s]/gu, "");
  const sameTitle = words(later.title) === words(earlier.title);
  if (later.path !== earlier.path) return false;
  if (!later.quote || !earlier.quote) return sameTitle;
  return squeeze(later.quote) === squeeze(earlier.quote) &&
    (sameTitle || later.role === earlier.role);
}

/** A finding's first line: `[role] title (path:line)`. */
export function headlineOf({ role, title, path, line }: RoleFinding): string {
  return oneLine(`[${role}] ${title}${path ? ` (${path}${line ? `:${line}` : ""})` : ""}`);
}

/** A finding as a list item. Its text is indented, so that it cannot pose as a line of ours. */
export function describeFinding(finding: RoleFinding): string {
  const indent = (text: string | undefined, margin: string): string[] =>
    text ? printable(text).split("\n").map((line) => margin + line) : [];
  const body = [...indent(finding.detail, "  "), ...indent(finding.quote, "  > ")];
  return [`- ${headlineOf(finding)}`, ...body].join("\n");
}
