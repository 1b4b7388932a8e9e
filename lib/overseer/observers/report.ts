// Reads what an Observer returned. Models get the form slightly wrong, so the plain meaning counts.
import { CountersignError } from "../../base/errors.ts";
import { isObject, type JsonObject, objectOf, parseJson } from "../../base/json.ts";
import { pathInside } from "../../base/paths.ts";
import type { Clearing, Finding, Report, Requirement, Verdict } from "./port.ts";

const VERDICTS = new Map<string, Verdict>([
  ["approve", "approve"],
  ["approved", "approve"],
  ["revise", "revise"],
  ["block", "block"],
  ["blocked", "block"],
]);

/** Any other word is `major`, so that a word we do not know lets nothing through. */
const MINOR_WORDS = ["minor", "low", "nit", "trivial", "info"];

const DONE_WORDS = ["done", "met", "complete", "completed", "implemented", "satisfied"];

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

function fieldsOf(given: unknown): JsonObject {
  const value = decoded(given);
  return objectOf(value);
}

function readPlace(fields: JsonObject, folder: string): { path?: string; line?: number } {
  const path = textOf(fields.path) || textOf(fields.file);
  const line = lineOf(fields.line);
  return { ...path && { path: pathInside(folder, path) || path }, ...line && { line } };
}

/** Any other status is `missing`, so that a word we do not know lets nothing through. */
function readRequirement(given: unknown, folder: string): Requirement {
  const fields = fieldsOf(given);
  const asked = textOf(fields.asked) || textOf(fields.requirement) || textOf(fields.quote);
  if (!asked) throw invalid("has a requirement with no text");
  const status = DONE_WORDS.includes(wordOf(fields.status)) ? "done" : "missing";
  return { asked, status, ...readPlace(fields, folder) };
}

function readClearing(given: unknown): Clearing {
  const { id, asked, quote, reason } = fieldsOf(given);
  return {
    // An id of digits alone may come as a number, and any may keep the brackets that it was shown in.
    id: String(id ?? "").toLowerCase().replace(/^\W*(id\W+)?|\W+$/g, ""),
    asked: textOf(asked) || textOf(quote),
    reason: textOf(reason),
  };
}

function readFinding(given: unknown, folder: string): Finding {
  const fields = fieldsOf(given);
  const detail = textOf(fields.detail) || textOf(fields.description);
  const title = textOf(fields.title) || detail;
  if (!title) throw invalid("has a finding with no text");

  const finding: Finding = { title, detail, ...readPlace(fields, folder) };
  const quote = textOf(fields.quote);
  if (quote) finding.quote = quote;
  if (MINOR_WORDS.includes(wordOf(fields.severity))) finding.severity = "minor";
  const test = fieldsOf(fields.test);
  const { path } = readPlace(test, folder);
  if (path && textOf(test.content)) finding.test = { path, content: String(test.content) };
  return finding;
}

function listOf(given: unknown, what: string): unknown[] {
  const value = decoded(given) ?? "";
  if (Array.isArray(value)) return value;
  if (isObject(value)) return [value];
  if (typeof value === "string" && value.trim() === "") return [];
  throw invalid(`has no list of ${what}`);
}

/** Checks the shape of what a runner returned. Throws `invalid_report`. */
export function readReport(given: unknown, folder: string): Report {
  const fields = objectOf(given);
  const verdict = VERDICTS.get(wordOf(fields.verdict));
  if (!verdict) throw invalid("has no verdict");
  const findings = listOf(fields.findings, "findings").map((each) => readFinding(each, folder));
  const requirements = listOf(fields.requirements, "requirements")
    .map((each) => readRequirement(each, folder));
  const cleared = listOf(fields.cleared, "cleared signals").map(readClearing);
  const isExplained = verdict === "revise" &&
    requirements.some(({ status }) => status === "missing");
  if (verdict !== "approve" && findings.length === 0 && !isExplained) {
    throw invalid(`says "${verdict}" with no finding`);
  }
  return {
    verdict,
    summary: textOf(fields.summary),
    findings,
    ...requirements.length > 0 && { requirements },
    ...cleared.length > 0 && { cleared },
  };
}
