// The one place that names the CSV library.
import { CsvError, parse } from "npm:csv-parse@^7.0.3/sync";
import { invalidFile } from "../problems.ts";
import type { TableWords } from "./words.ts";

const DELIMITERS = [",", "\t", ";", "|"];
const SAMPLE_LENGTH = 20_000;
const SAMPLE_LINES = 20;

/** The delimiter that stands on the most of the first lines. Of equals, the most frequent wins. */
function delimiterOf(text: string): string {
  const unquoted = text.slice(0, SAMPLE_LENGTH).replace(/"[^"]*"/g, "");
  const lines = unquoted.split("\n").filter((line) => line.trim()).slice(0, SAMPLE_LINES);
  const scored = DELIMITERS.map((delimiter) => ({
    delimiter,
    lines: lines.filter((line) => line.includes(delimiter)).length,
    uses: lines.join("").split(delimiter).length,
  }));
  const [best] = scored.sort((a, b) => b.lines - a.lines || b.uses - a.uses);
  // A mark on only a few lines is punctuation in a file of one column.
  return best && best.lines * 2 >= lines.length ? best.delimiter : ",";
}

/** Calls `onRow` for each row of CSV text whose lines end in LF, empty rows included. */
export function readCsv(
  text: string,
  path: string,
  words: TableWords,
  onRow: (cells: string[]) => void,
): void {
  // Excel may name the delimiter on a first line, which it does not show as a row.
  const [hint = "", named] = /^sep=(.)\n/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  const delimiter = named ?? delimiterOf(body);
  let rowsRead = 0;
  try {
    parse(body, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      on_record(cells: string[]): null {
        rowsRead++;
        onRow(cells);
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw invalidFile({ path, line: rowsRead + 1, message: words.openQuote });
  }
}
