// Finds a sheet's headings below whatever title stands above them.
import { clip } from "../../text/escape.ts";
import type { Problem } from "../problems.ts";
import { columnName } from "./columns.ts";
import type { Sheet, SheetRow } from "./read.ts";
import type { TableWords } from "./words.ts";

/** How many rows of titles and notes may stand above the headings. */
const MAX_TITLE_ROWS = 20;

/** A column that has a heading or a value. */
export interface Column<Key> {
  /** Its place in each row's `cells`. */
  index: number;
  /** As the spreadsheet names it, such as `C`. */
  letter: string;
  /** As it was typed. It may be empty. */
  heading: string;
  /** What the heading means, or undefined when it is not known. */
  key: Key | undefined;
}

/** A sheet's columns, and the rows below their headings. */
export interface Table<Key> {
  path: string;
  headingRow: number;
  columns: Column<Key>[];
  rows: SheetRow[];
}

/** A heading in one spelling: half-width, in lower case, with no spaces or marks such as `*`. */
export function plainHeading(heading: string): string {
  return heading.normalize("NFKC").toLowerCase().replace(/[\s_*:.-]/g, "");
}

/**
 * The table in a sheet, or undefined when no row near its top has a known heading.
 * `keyOf` is given each {@link plainHeading}. The first row with the most known ones is taken.
 */
export function tableIn<Key>(
  sheet: Sheet,
  keyOf: (heading: string) => Key | undefined,
  titleRows: number = MAX_TITLE_ROWS,
): Table<Key> | undefined {
  const candidates = sheet.rows.slice(0, titleRows + 1).map((row, at) => {
    const keys = row.cells.map((cell) => cell ? keyOf(plainHeading(cell)) : undefined);
    const known = new Set(keys.filter((key) => key !== undefined)).size;
    return { row, at, keys, known };
  });
  const [best] = candidates.sort((a, b) => b.known - a.known);
  if (!best?.known) return undefined;

  const headings = best.row.cells;
  // Printed and pasted-together sheets repeat their headings further down.
  const repeatsHeadings = ({ cells }: SheetRow): boolean =>
    headings.every((heading, index) => heading === (cells[index] ?? ""));
  const rows = sheet.rows.slice(best.at + 1).filter((row) => !repeatsHeadings(row));
  const width = rows.reduce((most, row) => Math.max(most, row.cells.length), headings.length);
  const columns = Array.from({ length: width }, (_, index) => ({
    index,
    letter: columnName(index),
    heading: headings[index] ?? "",
    key: best.keys[index],
  })).filter(({ index, heading }) => heading || rows.some((row) => row.cells[index]));
  return { path: sheet.path, headingRow: best.row.number, columns, rows };
}

/** A mistake in one cell, with its row and column, for `invalidFile`. */
export function cellProblem(
  cell: { path: string; row: SheetRow; column: Column<unknown> },
  mistake: string,
  words: TableWords,
): Problem {
  const { path, row, column } = cell;
  const place = words.place(row.number, column.letter, clip(column.heading, 30));
  return { path, message: `${place}: ${mistake}` };
}
