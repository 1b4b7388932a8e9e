import { isObject } from "../../base/json.ts";
import { readLooseJson } from "../../model/loose_json.ts";
import { readReport } from "../observers/report.ts";
import type { Report } from "../observers/port.ts";

/** The report in what a model sent as one. Throws `invalid_report`. */
export function reportIn(given: unknown, folder: string): Report {
  const fields = isObject(given) ? { ...given } : {};
  if (typeof fields.findings === "string") {
    fields.findings = readLooseJson(fields.findings) ?? fields.findings;
  }
  return readReport(fields, folder);
}
