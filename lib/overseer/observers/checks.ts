// Checks an Observer's findings against the evidence, and gives each its real line and its id.
import { CountersignError } from "../../base/errors.ts";
import { MASK, type Redact, redactJson } from "../../base/redact.ts";
import type { Evidence } from "./evidence.ts";
import { isBinding, MAX_FINDINGS, type RoleFinding, shorten, wordsOf } from "./findings.ts";
import type { Clearing, Finding, Report, Requirement, Verdict } from "./port.ts";
import {
  diffHolds,
  fileHolds,
  linesIn,
  locate,
  logHolds,
  type QuoteSource,
  squeeze,
} from "./quotes.ts";
import { shortIds } from "./short_ids.ts";

/** A finding that passed its checks. */
export interface CheckedFinding extends RoleFinding {
  /** Where its quote was found, if it has one. */
  quoted_from?: QuoteSource;
}

/** Why a finding does not reach the Worker. */
export type DropReason =
  | "false_quote"
  | "stale"
  | "repeated"
  | "approved"
  | "too_many"
  | "too_late";

/** A report's findings, sorted by their checks. */
export interface CheckedReport {
  findings: CheckedFinding[];
  dropped: { reason: DropReason; finding: RoleFinding }[];
  /** From a terminal Role that listed them. */
  requirements?: Requirement[];
  /** From a terminal Role with `may_clear`: only those that truly quote the task. */
  cleared?: Clearing[];
}

/** What a report is checked against. */
export interface Checking {
  role: string;
  evidence: Evidence;
  /** Where quoted files are looked for. */
  folder: string;
  redact: Redact;
}

/** Where a finding really is. `concern` is the text that its id is made from. */
interface Anchor {
  line: number | undefined;
  concern: unknown;
  isRealFile: boolean;
}

async function sourceOf(
  path: string | undefined,
  quote: string,
  { evidence: { diff, verify, withheld }, folder, redact }: Checking,
): Promise<QuoteSource | undefined> {
  const mayOpen = path && !withheld?.includes(path);
  if (mayOpen && await fileHolds(folder, path, quote, redact)) return "file";
  if (diff && await diffHolds(diff.file, quote, redact)) return "diff";
  return verify && logHolds(verify.log, quote, redact) ? "verify_log" : undefined;
}

/** Models miscount lines, so the quote decides. A line past the file's end is left out. */
async function anchorOf(finding: Finding, { evidence, folder, redact }: Checking): Promise<Anchor> {
  const { path, line, quote, title } = finding;
  const mayOpen = path && !evidence.withheld?.includes(path);
  const lines = mayOpen ? await linesIn(folder, path) : undefined;
  const isRealFile = lines !== undefined;
  if (lines && quote) {
    const shown = quote.includes(MASK) ? lines.map(redact) : lines;
    const withoutSigns = quote.replace(/^\+/gm, "");
    const found = locate(shown, quote, line) ?? locate(shown, withoutSigns, line);
    if (found) return { line: found.line, concern: found.text, isRealFile };
  }
  const isPastEnd = lines && line && line > lines.length;
  // With no lines to point at, it concerns the whole file, or else the whole change.
  const concern = [quote ? squeeze(quote) : wordsOf(title), lines ?? evidence.tree ?? null];
  return { line: isPastEnd ? undefined : line, concern, isRealFile };
}

/** Sorts a report's findings into those that hold and those that are thrown away. */
export async function checkFindings(
  { verdict, findings }: Report,
  checking: Checking,
): Promise<CheckedReport> {
  const { role, evidence: { kind }, redact } = checking;
  const checked: CheckedReport = { findings: [], dropped: [] };
  const idFor = shortIds();
  for (const [at, given] of findings.entries()) {
    // A block asks for a person, so none of its findings is minor.
    const severity = verdict === "block" ? "major" : given.severity ?? "major";
    const whole: RoleFinding = { role, kind, verdict, ...given, severity };
    const finding: CheckedFinding = { ...shorten(redactJson(whole, redact)), role };
    const drop = (reason: DropReason): unknown => checked.dropped.push({ reason, finding });
    if (verdict === "approve" && severity !== "minor") {
      drop("approved");
      continue;
    }
    if (at >= MAX_FINDINGS) {
      drop("too_many");
      continue;
    }
    const source = given.quote && await sourceOf(given.path, given.quote, checking);
    if (given.quote && !source) {
      drop("false_quote");
      continue;
    }
    if (source) finding.quoted_from = source;

    const { line, concern, isRealFile } = await anchorOf(given, checking);
    if (line) finding.line = line;
    else delete finding.line;
    // The file is opened again later, which a masked name would not allow.
    if (isRealFile) finding.path = given.path;
    finding.id = idFor(role, given.path ?? null, concern);
    checked.findings.push(finding);
  }
  return checked;
}

/**
 * Why a verdict is none: all that its objection still rests on was thrown away.
 * `doubt` is such an objection among the requirements.
 */
export function lostGrounds(
  verdict: Verdict,
  { findings, dropped, requirements = [] }: CheckedReport,
  doubt?: CountersignError,
): CountersignError | undefined {
  const isMissing = requirements.some(({ status }) => status === "missing");
  if (findings.some(isBinding) || (isMissing && verdict !== "block")) return undefined;
  if (verdict === "approve" || doubt) return doubt;
  const lost = dropped.find(({ finding }) => isBinding(finding));
  if (findings.length > 0 && !lost) return undefined;
  if (lost?.reason === "too_many") {
    const message = `it said "${verdict}" with more than ${MAX_FINDINGS} findings, ` +
      "and the rest were not read";
    return new CountersignError("failed", "invalid_report", message);
  }
  const message = `it said "${verdict}", but quoted only text that is not there`;
  return new CountersignError("failed", "false_quotes", message);
}
