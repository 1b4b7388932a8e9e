// The one place that names the libraries for xlsx, its zip container and its number formats.
import { strFromU8, type Unzipped, unzipSync, zipSync } from "npm:fflate@^0.8.3";
import readWorkbook from "npm:read-excel-file@^9.3.20/universal";
import { format } from "npm:numfmt@^4.1.5";
import { CountersignError } from "../../errors.ts";
import { invalidFile } from "../problems.ts";
import { columnIndex, columnName } from "./columns.ts";
import type { TableWords } from "./words.ts";

const MAX_UNPACKED_BYTES = 200 * 1024 * 1024;
const MAX_CELLS = 5_000_000;
const FILLED_CELL = /<(?:\w+:)?c r="([A-Z]+)(\d+)"[^<>/]*>/g;
const ERROR_CELL =
  /<(?:\w+:)?c r="([A-Z]+)(\d+)"[^<>]* t="e"[^<>/]*>(?:<(?:\w+:)?f\b[^<>]*>(?:[^<>]*<\/[\w:]*f>)?)?<(?:\w+:)?v>([^<>]*)/g;
const MERGED_RANGE = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g;
const NUMBER_CELL =
  /(<(?:\w+:)?c r="([A-Z]+)(\d+)"[^<>/]*>)(?:<(?:\w+:)?f\b[^<>]*>(?:[^<>]*<\/[\w:]*f>)?)?<(?:\w+:)?v>([^<>]+)/g;
/** The formats that a workbook names only by number. Those for dates are left to the library. */
const BUILT_IN_FORMATS = [["1", "0"], ["2", "0.00"], ["3", "0"], ["4", "0.00"], ["9", "0%"], [
  "10",
  "0.00%",
]] as const;
const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

/** A visible sheet of a workbook. */
export interface NamedGrid {
  name: string;
  grid: string[][];
  hidden: { rows: number[]; columns: string[] };
}

function textOf(value: unknown): string {
  // Fifteen digits are what a spreadsheet shows. More would turn 22.3 into 22.300000000000001.
  if (typeof value === "number") return String(Number(value.toPrecision(15)));
  if (!(value instanceof Date)) return String(value ?? "");
  const minute = new Date(Math.round(value.getTime() / 60_000) * 60_000).toISOString();
  const [date, time] = [minute.slice(0, 10), minute.slice(11, 16)];
  // A time of day is stored as a moment on the calendar's first day.
  if (value.getUTCFullYear() <= 1904) return time;
  return time === "00:00" ? date : `${date} ${time}`;
}

function xmlOf(parts: Unzipped, path: string): string {
  return strFromU8(parts[path] ?? new Uint8Array());
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1];
}

/** Each sheet's XML and whether it is hidden, in the workbook's order. The library tells neither. */
function sheetSources(parts: Unzipped): { xml: string; hidden: boolean }[] {
  const links = xmlOf(parts, "xl/_rels/workbook.xml.rels").match(/<Relationship [^<>]*>/g) ?? [];
  const sheets = xmlOf(parts, "xl/workbook.xml").match(/<(?:\w+:)?sheet [^<>]*>/g) ?? [];
  return sheets.map((sheet) => {
    const link = links.find((each) => attribute(each, "Id") === attribute(sheet, "id")) ?? "";
    const target = attribute(link, "Target") ?? "";
    const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
    return { xml: xmlOf(parts, path), hidden: /hidden/i.test(attribute(sheet, "state") ?? "") };
  });
}

function hasMoreRows(xml: string, most: number): boolean {
  const filled = new Set<string | undefined>();
  for (const [, , row] of xml.matchAll(FILLED_CELL)) if (filled.add(row).size > most) return true;
  return false;
}

/** The library fills in every empty cell up to the last full one, however far away that is. */
function cellCount(xml: string): number {
  let rows = 0;
  let columns = 0;
  for (const [, column = "", row] of xml.matchAll(FILLED_CELL)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnIndex(column) + 1);
  }
  return rows * columns;
}

/** The library reads a failed formula as an empty cell. It keeps the text that people see: #REF!. */
function fillErrors(grid: string[][], xml: string): void {
  for (const [, letters = "", row, error = ""] of xml.matchAll(ERROR_CELL)) {
    const cells = grid[Number(row) - 1];
    if (!cells) continue;
    const column = columnIndex(letters);
    while (cells.length < column) cells.push("");
    cells[column] = error;
  }
}

/** A cell merged over several rows speaks for each of them, but is stored only in the first. */
function fillMergedRows(grid: string[][], xml: string): void {
  for (const [, letters = "", first, last] of xml.matchAll(MERGED_RANGE)) {
    const column = columnIndex(letters);
    const [top, ...below] = grid.slice(Number(first) - 1, Number(last));
    const text = top?.[column];
    if (!text) continue;
    for (const row of below.filter((cells) => cells.some(Boolean))) row[column] = text;
  }
}

function tagsIn(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<(?:\\w+:)?${name}[ /][^<>]*>`, "g")) ?? [];
}

/** The number format of each cell style. */
function formatsByStyle(styles: string): (string | undefined)[] {
  const codes = new Map<string | undefined, string | undefined>(BUILT_IN_FORMATS);
  for (const tag of tagsIn(styles, "numFmt")) {
    const code = attribute(tag, "formatCode")?.replace(
      /&(?:#(\w+)|(\w+));/g,
      (_, point, name) => point ? String.fromCodePoint(Number(`0${point}`)) : ENTITIES[name] ?? "",
    );
    codes.set(attribute(tag, "numFmtId"), code);
  }
  const cellStyles = /<(?:\w+:)?cellXfs\b[^]*<\/(?:\w+:)?cellXfs>/.exec(styles)?.[0] ?? "";
  return tagsIn(cellStyles, "xf").map((tag) => codes.get(attribute(tag, "numFmtId")));
}

/** Shows each number as its format does: 20 as 20元/小时, 0.05 as 5%. */
function applyFormats(grid: string[][], xml: string, formats: (string | undefined)[]): void {
  for (const [, tag = "", letters = "", row, stored] of xml.matchAll(NUMBER_CELL)) {
    const code = formats[Number(attribute(tag, "s") ?? 0)];
    const cells = grid[Number(row) - 1];
    const isNumber = (attribute(tag, "t") ?? "n") === "n";
    // General and plain text show the stored value, which the grid already holds in full.
    if (!cells || !code || !isNumber || /^(general|@)$/i.test(code)) continue;
    const shown = format(code, Number(stored), { locale: "zh-CN", throws: false, invalid: "" });
    if (shown) cells[columnIndex(letters)] = shown;
  }
}

/** Empties the rows and columns that do not show, and tells which of them held anything. */
function clearHidden(grid: string[][], xml: string): NamedGrid["hidden"] {
  const isHidden = (tag: string): boolean => /\s(?:hidden="(?:1|true)"|(?:ht|width)="0")/.test(tag);
  const rows = tagsIn(xml, "row").filter(isHidden).map((tag) => Number(attribute(tag, "r")))
    .filter((number) => grid[number - 1]?.some(Boolean));
  for (const number of rows) grid[number - 1] = [];
  const columns = new Set<number>();
  for (const tag of tagsIn(xml, "col").filter(isHidden)) {
    const [first, last] = [Number(attribute(tag, "min")), Number(attribute(tag, "max"))];
    for (const cells of grid) {
      for (let index = first - 1; index < Math.min(last, cells.length); index++) {
        if (cells[index]) columns.add(index);
        cells[index] = "";
      }
    }
  }
  return { rows, columns: [...columns].sort((a, b) => a - b).map(columnName) };
}

/** The visible sheets of an xlsx file, with each cell as text. Throws `invalid_file`. */
export async function xlsxGrids(
  bytes: Uint8Array,
  path: string,
  words: TableWords,
  mostRows: number,
): Promise<NamedGrid[]> {
  const tooLarge = invalidFile({ path, message: words.tooManyCells });
  try {
    let unpacked = 0;
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (!/\.(xml|rels)$/.test(name)) return false;
        unpacked += originalSize;
        if (unpacked > MAX_UNPACKED_BYTES) throw tooLarge;
        return true;
      },
    });
    const sources = sheetSources(parts);
    if (sources.some(({ xml }) => hasMoreRows(xml, mostRows))) {
      throw invalidFile({ path, message: words.tooManyRows(mostRows) });
    }
    if (sources.some(({ xml }) => cellCount(xml) > MAX_CELLS)) throw tooLarge;
    // Handed over uncompressed, the library has no reason to start worker threads.
    const sheets = await readWorkbook(new Blob([zipSync(parts, { level: 0 }).slice()]));
    const formats = formatsByStyle(xmlOf(parts, "xl/styles.xml"));
    return sheets.flatMap(({ sheet, data }, index) => {
      if (sources[index]?.hidden) return [];
      const grid = data.map((row) => row.map(textOf));
      const xml = sources[index]?.xml ?? "";
      applyFormats(grid, xml, formats);
      fillErrors(grid, xml);
      fillMergedRows(grid, xml);
      return [{ name: sheet, grid, hidden: clearHidden(grid, xml) }];
    });
  } catch (error) {
    if (error instanceof CountersignError) throw error;
    throw invalidFile({ path, message: words.badWorkbook });
  }
}
