// Turns the sheets of a workbook into the text of a tenant file.
import { Buffer } from "node:buffer";
import { groupBy } from "../../../../base/group.ts";
import { invalidFile, MAX_PROBLEMS } from "../../../../base/user_files/problems.ts";
import { type Column, type Table, tableIn } from "../../../../base/user_files/tables/headings.ts";
import { hiddenNote, type Sheet } from "../../../../base/user_files/tables/read.ts";
import { MAX_FILE_BYTES } from "../../../../base/user_files/text_file.ts";
import { stringify } from "../../../../base/user_files/yaml.ts";
import type { Text } from "../../../locales/authority_words.ts";
import { sharedAndOwn, TERMS, termsAsYaml, termsInWords } from "../shown_terms.ts";
import { TENANT_WORDS, type TenantWords } from "../../../locales/tenant_words.ts";
import { lineOf, termsDigest } from "../written.ts";
import { mayNameShops, type Meaning, meaningOf } from "./columns.ts";
import { readRows, type RowsRead, type ShopRow } from "./rows.ts";

/** A longer sheet with no shops in it is a list of something else, and no page of notes. */
const MAX_NOTE_ROWS = 100;

/** Who a tenant is. A sheet does not say. */
export interface Identity {
  name: string;
  recruiters: string[];
}

/** How one column was read. */
export interface ColumnReport {
  letter: string;
  heading: string;
  /** What it was read as, in the operator's words. Null when it is only kept as written. */
  readAs: string | null;
  /** What came of its first value. */
  example: string;
}

/** A tenant file made from sheets, and how they were read. */
export interface SheetImport {
  source: string;
  sheets: { name: string; columns: ColumnReport[] }[];
  /** What the operator should check. */
  notes: string[];
}

/** Only 门店 tells the headings from a row of values, which may look like headings too: 包吃, 日结. */
function shopTableIn(sheet: Sheet): Table<Meaning> | undefined {
  const found = tableIn(sheet, (heading) => meaningOf(heading)?.field === "shop" || undefined);
  if (!found) return undefined;
  const fromHeadings = sheet.rows.filter(({ number }) => number >= found.headingRow);
  return tableIn({ ...sheet, rows: fromHeadings }, meaningOf, 0);
}

/** A table whose shops go by another word, such as 影城名称. Two more known headings must bear it out. */
function otherTableIn(sheet: Sheet): Table<Meaning> | undefined {
  const shop: Meaning = { field: "shop" };
  const table = tableIn(sheet, (heading) => mayNameShops(heading) ? shop : meaningOf(heading));
  const keys = table?.columns.flatMap(({ key }) => key ?? []) ?? [];
  const isCertain = keys.filter((key) => key === shop).length === 1 && keys.length >= 3;
  return isCertain ? table : undefined;
}

function labelOf({ field, period }: Meaning, words: TenantWords): string {
  if (period) return words.periods[period];
  if (field === "benefit") return words.labels.benefits;
  return field === "allowance" ? words.labels.allowances : words.labels[field];
}

function reportOn(
  column: Column<Meaning>,
  table: Table<Meaning>,
  read: RowsRead,
  text: Text,
): ColumnReport {
  const { index, letter, heading, key } = column;
  const skipped = new Set(read.skipped);
  const first = table.rows.find((row) => row.cells[index] && !skipped.has(row.number));
  const typed = first?.cells[index] ?? "";
  if (!key) return { letter, heading, readAs: null, example: typed };
  const row = read.rows.find(({ number }) => number === first?.number);
  const term = TERMS.find((each) => each === key.field || each === `${key.field}s`);
  const understood = row && term ? termsInWords(row.terms, text)[term] : "";
  return {
    letter,
    heading,
    readAs: labelOf(key, TENANT_WORDS[text.locale]),
    example: understood || typed,
  };
}

function notesOn(read: RowsRead, text: Text): string[] {
  const words = TENANT_WORDS[text.locale];
  const notes: string[] = [];
  if (read.skipped.length > 0) notes.push(words.skippedRows(text.list(read.skipped.map(String))));
  if (read.withNoFigure.length > 0) {
    notes.push(words.cellsWithNoFigure(text.list(read.withNoFigure)));
  }
  if (read.rows.some((row) => row.hasGuessedPeriod)) notes.push(words.payBySize);
  return notes;
}

/** The titles of a row's jobs, each with 兼职 or 全职 if a column says which. */
function titlesOf({ jobs, employment }: ShopRow, words: TenantWords): string[] {
  if (jobs.length === 0) return [employment ?? words.labels.job];
  return jobs.map((job) =>
    employment && !job.includes(employment) ? `${job} (${employment})` : job
  );
}

/** The tenant's document. Each term is written once, at the highest level where it holds. */
function documentOf(identity: Identity, rows: ShopRow[], text: Text): object {
  const chain = sharedAndOwn(rows.map((row) => termsAsYaml(row.terms, text)));
  const places = rows.map(({ place }) => JSON.stringify([place.shop, place.city]));
  const byShop = groupBy(rows.keys(), (at) => places[at]);
  const shops = [...byShop.values()].map((indexes) => {
    const own = indexes.map((at) => rows[at]!);
    const terms = sharedAndOwn(indexes.map((at) => chain.own[at]!));
    const jobs = own.flatMap((row, at) => {
      const jobTerms = terms.own[at]!;
      const hasTerms = Object.keys(jobTerms).length > 0;
      if (!hasTerms && row.jobs.length === 0) return [];
      return titlesOf(row, TENANT_WORDS[text.locale]).map((name) =>
        hasTerms ? { name, ...jobTerms } : name
      );
    });
    const { shop: name, city, district, address } = own[0]!.place;
    const aliases = [...new Set(own.flatMap((row) => row.aliases))];
    const distinctJobs = [...new Map(jobs.map((job) => [JSON.stringify(job), job])).values()];
    return {
      name,
      city,
      district,
      address,
      aliases: aliases.length > 0 ? aliases : undefined,
      ...terms.shared,
      jobs: distinctJobs.length > 0 ? distinctJobs : undefined,
    };
  });
  return { ...identity, ...chain.shared, shops };
}

/** Every row of a sheet as a line. A row of a shop gets its headings, and always names the shop. */
function linesOf({ rows }: Sheet, table?: Table<Meaning>, read?: RowsRead): string[] {
  const shops = new Map(read?.rows.map(({ number, place }) => [number, place.shop]));
  return rows.filter(({ number }) => number !== table?.headingRow).map(({ number, cells }) => {
    const shop = shops.get(number);
    if (!table || !shop) return lineOf(cells.map((value) => ({ heading: "", value })));
    return lineOf(table.columns.map(({ index, heading, key }) => (
      { heading, value: cells[index] || (key?.field === "shop" ? shop : "") }
    )));
  });
}

/** Reads every sheet that has a column of shops. Throws `invalid_file` with every mistake in them. */
export function importSheets(
  sheets: Sheet[],
  identity: Identity,
  path: string,
  text: Text,
): SheetImport {
  const words = TENANT_WORDS[text.locale];
  const ofShops = sheets.map((sheet) => ({ sheet, table: shopTableIn(sheet) }));
  const tables = ofShops.some(({ table }) => table)
    ? ofShops
    : sheets.map((sheet) => ({ sheet, table: otherTableIn(sheet) }));
  const read = tables.flatMap(({ sheet, table }) =>
    table ? [{ sheet, table, rows: readRows(table, words) }] : []
  );
  if (read.length === 0) throw invalidFile({ path, message: words.noShopColumn });
  const problems = read.flatMap(({ rows }) => rows.problems);
  if (problems.length > 0) throw invalidFile(...problems.slice(0, MAX_PROBLEMS));
  const rows = read.flatMap((each) => each.rows.rows);
  if (rows.length === 0) throw invalidFile({ path, message: words.noRows });

  const others = tables.filter(({ sheet, table }) => !table && sheet.rows.length > 0)
    .map(({ sheet }) => ({ sheet, isKept: sheet.rows.length <= MAX_NOTE_ROWS }));
  const pages = [
    ...read.map(({ sheet, table, rows }) => ({ sheet, lines: linesOf(sheet, table, rows) })),
    ...others.filter(({ isKept }) => isKept).map(({ sheet }) => ({ sheet, lines: linesOf(sheet) })),
  ];
  const written = pages
    .flatMap(({ sheet, lines }) => pages.length > 1 ? [`[${sheet.name}]`, ...lines] : lines);

  const document = documentOf(identity, rows, text);
  const terms = `# ${words.fileComment}\n${stringify(document)}`;
  const sheet = {
    read_as: termsDigest(JSON.parse(JSON.stringify(document))),
    rows: `${written.join("\n")}\n`,
  };
  const whole = `${terms}\n# ${words.sheetComment}\n${stringify({ sheet })}`;
  const source = [whole, terms].find((each) => Buffer.byteLength(each) <= MAX_FILE_BYTES);
  if (!source) throw invalidFile({ path, message: words.tooManyShops });
  const prefixed = (name: string, note: string): string =>
    read.length > 1 ? `[${name}] ${note}` : note;
  return {
    source,
    sheets: read.map(({ sheet, table, rows }) => ({
      name: sheet.name,
      columns: table.columns.map((column) => reportOn(column, table, rows, text)),
    })),
    notes: [
      ...read.flatMap(({ sheet, rows }) =>
        notesOn(rows, text).map((note) => prefixed(sheet.name, note))
      ),
      ...others.map(({ sheet, isKept }) =>
        words[isKept ? "sheetOfNotes" : "skippedSheet"](sheet.name)
      ),
      ...sheets.flatMap((each) => hiddenNote(each, words.table)),
      source === whole ? words.keptAsWritten : words.sheetNotKept,
    ],
  };
}
