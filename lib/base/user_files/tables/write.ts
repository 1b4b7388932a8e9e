// The one place that names the library that writes CSV.
import { stringify } from "npm:csv-stringify@^6.9.0/sync";

/**
 * Rows as a CSV file that Excel opens as UTF-8.
 * A cell that begins like a formula gets a leading apostrophe, so that it stays text.
 */
export function csvOf(rows: readonly (readonly string[])[]): string {
  return stringify(rows.map((cells) => [...cells]), {
    bom: true,
    escape_formulas: true,
    record_delimiter: "windows",
    quoted_match: /[\r\n;]/,
  });
}
