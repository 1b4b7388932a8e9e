// Reads what an Observer returned. Models get the form slightly wrong, so the plain meaning counts.
import { CountersignError } from "../../base/errors.ts";
import { isObject, type JsonObject, parseJson } from "../../base/json.ts";
import { pathInside } from "../../base/paths.ts";
import type { Finding, Report, Verdict } from "./port.ts";

const VERDICTS = new Map<string, Verdict>([
  ["approve", "approve"],
  ["approved", "approve"],
  ["revise", "revise"],
  ["block", "block"],
  ["blocked", "block"],
]);

/** Any other word is `major`, so that a word we do not know lets nothing through. */
const MINOR_WORDS = ["minor", "low", "nit", "trivial", "info"];

function invalid(fault: string): CountersignError {
  return new CountersignError("failed", "invalid_report", `its report ${fault}`);
}

const textOf = (value: unknown): string => typeof value === "string" ? value.trim() : "";
const wordOf = (value: unknown): string => textOf(value).toLowerCase().replace(/\.$/, "");

/** Some models write a list or an object as a string of JSON. */
function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const parsed = parseJson(value.trim().replace(/^```(json)?|```$/g, ""));
  return parsed === undefined ? value : parsed;
}

/** A line as a number, or as a text such as "12" or "12-14". */
function lineOf(value: unknown): number | undefined {
  const line = typeof value === "string" ? parseInt(value) : value;
  return Number.isSafeInteger(line) && Number(line) > 0 ? Number(line) : undefined;
}

function readFinding(given: unknown, folder: string): Finding {
  const value = decoded(given);
  const fields: JsonObject = isObject(value) ? value : {};
  const detail = textOf(fields.detail) || textOf(fields.description);
  const title = textOf(fields.title) || detail;
  if (!title) throw invalid("has a finding with no text");

  const finding: Finding = { title, detail };
  const path = textOf(fields.path) || textOf(fields.file);
  if (path) finding.path = pathInside(folder, path) || path;
  const line = lineOf(fields.line);
  if (line) finding.line = line;
  const quote = textOf(fields.quote);
  if (quote) finding.quote = quote;
  if (MINOR_WORDS.includes(wordOf(fields.severity))) finding.severity = "minor";
  return finding;
}

function listOf(given: unknown): unknown[] {
  const value = decoded(given) ?? "";
  if (Array.isArray(value)) return value;
  if (isObject(value)) return [value];
  if (typeof value === "string" && value.trim() === "") return [];
  throw invalid("has no list of findings");
}

/** Checks the shape of what a runner returned. Throws `invalid_report`. */
export function readReport(given: unknown, folder: string): Report {
  const fields: JsonObject = isObject(given) ? given : {};
  const verdict = VERDICTS.get(wordOf(fields.verdict));
  if (!verdict) throw invalid("has no verdict");
  const findings = listOf(fields.findings).map((finding) => readFinding(finding, folder));
  if (verdict !== "approve" && findings.length === 0) {
    throw invalid(`says "${verdict}" with no finding`);
  }
  return { verdict, summary: textOf(fields.summary), findings };
}
