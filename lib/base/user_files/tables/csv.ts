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

/** The cells of CSV text whose lines end in LF. An empty line is kept, so that rows keep their numbers. */
export function csvGrid(text: string, path: string, words: TableWords): string[][] {
  // Excel may name the delimiter on a first line, which it does not show as a row.
  const [hint = "", named] = /^sep=(.)\n/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  const delimiter = named ?? delimiterOf(body);
  try {
    return parse(body, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw invalidFile({ path, line: Number(error.records) + 1, message: words.openQuote });
  }
}
