// Reads a spreadsheet that a person saved: xlsx, CSV, or a text file with one item to a line.
import type { Buffer } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { codeOf, messageOf } from "../../errors.ts";
import { clip } from "../../text/escape.ts";
import { invalidFile } from "../problems.ts";
import type { TableWords } from "./words.ts";

const MAX_TABLE_BYTES = 20 * 1024 * 1024;
const MAX_ROWS = 200_000;
const ZIP_SIGNATURE = "504b0304";
const OLD_OFFICE_SIGNATURE = "d0cf11e0";

/** A row that is not empty. */
export interface SheetRow {
  /** As the spreadsheet numbers it, from 1. */
  number: number;
  /** Trimmed texts, by column. A row may be shorter than its neighbours. */
  cells: string[];
}

/** One sheet of a workbook, or the whole of a text file. */
export interface Sheet {
  /** What messages call it: the file, and the sheet's name if the workbook has several. */
  path: string;
  /** Empty for a text file. */
  name: string;
  rows: SheetRow[];
  /** The filled rows and columns that the workbook hides. They are left out. */
  hidden?: { rows: number[]; columns: string[] };
}

/** Says what was left out of a sheet for being hidden, if anything was. */
export function hiddenNote({ path, hidden }: Sheet, words: TableWords): string[] {
  if (!hidden || hidden.rows.length + hidden.columns.length === 0) return [];
  const listed = (items: unknown[]): string => clip(items.join(", "), 80);
  return [`${path}: ${words.hidden(listed(hidden.rows), listed(hidden.columns))}`];
}

/** How to read a table. */
export interface TableOptions {
  words: TableWords;
  /** The encoding of a text file. The default is UTF-8. */
  encoding?: string;
  /** The file's name in messages. The default is its path. */
  shownAs?: string;
  /** Takes each line of a text file as one cell, commas and quotes included. */
  wholeLines?: boolean;
  /** The file is refused at the first filled row past this many. The default is 200,000. */
  mostRows?: number;
}

function decoded(bytes: Uint8Array, encoding: string): string | undefined {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    const text = decoder.decode(bytes);
    // UTF-16 read as anything else shows itself by its zero bytes.
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Says what a file that is not UTF-8 seems to be. It is never read on that guess. */
function whyNotUtf8(bytes: Buffer, words: TableWords): string {
  const mark = bytes.toString("hex", 0, 2);
  if (mark === "fffe") return words.looksLike("UTF-16", "utf-16le");
  if (mark === "feff") return words.looksLike("UTF-16", "utf-16be");
  const isGbk = /\p{sc=Han}{2}/u.test(decoded(bytes, "gb18030") ?? "");
  return isGbk ? words.looksLike("GBK", "gbk") : words.notText;
}

function textOf(bytes: Buffer, path: string, { encoding, words }: TableOptions): string {
  let text: string | undefined;
  try {
    text = decoded(bytes, encoding ?? "utf-8");
  } catch {
    throw invalidFile({ path, message: words.unknownEncoding(clip(encoding ?? "", 40)) });
  }
  if (text !== undefined) return text.replace(/\r\n?/g, "\n");
  const message = encoding ? words.notInEncoding(encoding) : whyNotUtf8(bytes, words);
  throw invalidFile({ path, message });
}

async function bytesOf(file: string, path: string, words: TableWords): Promise<Buffer> {
  function unreadable(error: unknown): never {
    const message = codeOf(error) === "ENOENT" ? words.noFile : messageOf(error);
    throw invalidFile({ path, message });
  }
  const info = await stat(file).catch(unreadable);
  if (!info.isFile()) throw invalidFile({ path, message: words.notFile });
  if (info.size > MAX_TABLE_BYTES) throw invalidFile({ path, message: words.tooLarge });
  return await readFile(file).catch(unreadable);
}

/** Collects one sheet's rows as they are read, so that empty ones and too many are never held. */
function rowCollector(
  path: string,
  { words, mostRows = MAX_ROWS }: TableOptions,
): { rows: SheetRow[]; add(cells: string[]): void } {
  const rows: SheetRow[] = [];
  let number = 0;
  function add(typed: string[]): void {
    number++;
    const cells = typed.map((cell) => cell.replace(/[\u200b\ufeff]/g, "").trim());
    if (!cells.some(Boolean) || rows.push({ number, cells }) <= mostRows) return;
    throw invalidFile({ path, message: words.tooManyRows(mostRows) });
  }
  return { rows, add };
}

/**
 * The sheets in a file, without their empty rows. The content decides whether it is a workbook,
 * not the name. Each library is loaded only for its own format. Throws `invalid_file`.
 */
export async function readSheets(file: string, options: TableOptions): Promise<Sheet[]> {
  const { words, shownAs: path = file } = options;
  const bytes = await bytesOf(file, path, words);
  const signature = bytes.toString("hex", 0, 4);
  if (signature === OLD_OFFICE_SIGNATURE) throw invalidFile({ path, message: words.oldExcel });
  if (signature === ZIP_SIGNATURE) {
    const { xlsxGrids } = await import("./xlsx.ts");
    const grids = await xlsxGrids(bytes, path, words, options.mostRows ?? MAX_ROWS);
    return grids.map(({ name, grid, hidden }) => {
      const { rows, add } = rowCollector(path, options);
      for (const cells of grid) add(cells);
      return { path: grids.length > 1 ? `${path} [${name}]` : path, name, rows, hidden };
    });
  }
  const text = textOf(bytes, path, options);
  const { rows, add } = rowCollector(path, options);
  if (options.wholeLines) {
    for (const [line] of text.matchAll(/[^\n]*\n?/g)) add([line]);
  } else (await import("./csv.ts")).readCsv(text, path, words, add);
  return [{ path, name: "", rows }];
}
