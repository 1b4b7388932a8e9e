import { isObject } from "../../base/json.ts";
import { readLooseJson } from "../../model/loose_json.ts";
import { readReport } from "../observers/report.ts";
import type { Report } from "../observers/port.ts";

/** The report in what a model sent as one. Throws `invalid_report`. */
export function reportIn(given: unknown, folder: string): Report {
  const fields = isObject(given) ? { ...given } : {};
  for (const name of ["findings", "requirements", "cleared"]) {
    const list = fields[name];
    if (typeof list === "string") fields[name] = readLooseJson(list) ?? list;
  }
  return readReport(fields, folder);
}
