// Reads the rows of a sheet of shops, and notes every cell that it cannot read.
import { clip } from "../../../../base/text/escape.ts";
import type { Problem } from "../../../../base/user_files/problems.ts";
import {
  cellProblem,
  type Column,
  type Table,
} from "../../../../base/user_files/tables/headings.ts";
import type { SheetRow } from "../../../../base/user_files/tables/read.ts";
import { CITIES, SMALLER_CITIES } from "../../facts/gazetteer.ts";
import type { TenantWords } from "../../../locales/tenant_words.ts";
import { readCell, type RowFacts } from "./cells.ts";
import type { Field, Meaning } from "./columns.ts";

/** What people type in a cell that they leave empty. */
const BLANK = /^(?:[-–—/\\]+|n\/?a|null|待定|tbd)$/i;
const NONE = /^(?:无|暂无|没有|none)$/i;
/** What a figure is made of, units included. */
const FIGURE_PARTS =
  /[\d零一二两三四五六七八九十百千万]|[时日月年]薪|小时|[元块岁号点天月每]|[ap]m|yuan|hours?|(?<![a-z])[kw](?![a-z])/gi;
const TOTAL_OR_NOTE =
  /^(?:(?:合计|总计|小计|共计|备注|说明|注|制表人?|填表人?|更新(?:时间|日期)|(?:grand |sub)?total|notes?|source)(?:[:：\s\d(（]|$)|共 ?\d)/i;
/** A mark that begins a footnote, or that draws attention to a shop. */
const MARKED = /^[*※#]/;
const FAILED_FORMULA = /^#(?:N\/A|[A-Z/0]+[!?])$/;
const CITY_FIRST = new RegExp(
  `^(?:.{2,3}省)?((?:${
    [...CITIES.keys(), ...SMALLER_CITIES].join("|")
  })(?:市|(?![东西南北中]?[路街区县]|大[道街厦]|广场|公园|[一二三四五六七八九]路))|\\p{sc=Han}{2,3}市(?!场))?` +
    String.raw`((?:(?![路街道小园社校])\p{sc=Han}){2,4}[区县])?(.*)$`,
  "u",
);

/** A row that names a shop. */
export interface ShopRow extends RowFacts {
  place: RowFacts["place"] & { shop: string };
  number: number;
}

/** All that came of reading a table's rows. */
export interface RowsRead {
  rows: ShopRow[];
  problems: Problem[];
  /** The numbers of rows that hold a total or a note. */
  skipped: number[];
  /** Cells such as `F7` that are in words, and are only kept as written. */
  withNoFigure: string[];
}

type ShopColumn = Column<Meaning>;

function emptyRow(): RowFacts {
  const terms = { pay: {}, allowances: [], benefits: [], shifts: [], interviews: [] };
  return { place: {}, aliases: [], jobs: [], terms };
}

function textAt(row: SheetRow, column: ShopColumn | undefined): string {
  const text = column ? row.cells[column.index] ?? "" : "";
  const saysNo = column?.key?.field === "benefit" || column?.key?.field === "weekends_off";
  return BLANK.test(text) || (NONE.test(text) && !saysNo) ? "" : text;
}

/** Whether a row is a total, a note or a rule drawn with dashes. A marked row with facts is a shop. */
function isAside({ cells }: SheetRow): boolean {
  const filled = [...new Set(cells.filter(Boolean))];
  const [first = ""] = filled;
  return TOTAL_OR_NOTE.test(first) || (MARKED.test(first) && filled.length <= 2) ||
    !/[\p{L}\p{N}]/u.test(filled.join(""));
}

/** Whether a cell that gives no term is a remark, such as 面议 or 只上周六周日, and no mistyped figure. */
function isInWords(text: string): boolean {
  const letters = text.replace(FIGURE_PARTS, "").match(/\p{L}/gu)?.length ?? 0;
  return letters >= (/[\p{N}十百千万]/u.test(text) ? 2 : 1);
}

/** The column that holds the other end of a range, such as 下班时间 for 上班时间. */
function otherEnd({ key }: ShopColumn, columns: ShopColumn[]): ShopColumn | undefined {
  if (!key?.end) return undefined;
  return columns.find((other) =>
    other.key?.field === key.field && other.key.period === key.period &&
    other.key.end !== undefined && other.key.end !== key.end
  );
}

/** The text of a range whose ends stand in two columns. Undefined when it needs both and has one. */
function joinedEnds(field: Field, low: string, high: string): string | undefined {
  if (low && high) return `${low}-${high}`;
  if (field === "age") {
    return /^\d+岁?$/.test(low + high) ? (low ? `≥${low}` : `≤${high}`) : low + high;
  }
  const isLoneTime = field === "shifts" && /^\d+[:：点]?\d*$/.test(low + high);
  return isLoneTime ? undefined : low + high;
}

/** Takes the city and the district out of an address that begins with them. */
function splitAddress(place: RowFacts["place"]): void {
  const [, city, district, street] = CITY_FIRST.exec(place.address ?? "") ?? [];
  if (!street) return;
  place.city ??= city?.replace(/市$/, "");
  place.district ??= district;
  const keepsDistrict = district && !district.startsWith(place.district!.slice(0, 2));
  place.address = (keepsDistrict ? district + street : street).trim();
}

/** Reads every row below a table's headings. */
export function readRows({ path, columns, rows }: Table<Meaning>, words: TenantWords): RowsRead {
  const read: RowsRead = { rows: [], problems: [], skipped: [], withNoFigure: [] };
  const columnOf = (field: Field): ShopColumn | undefined =>
    columns.find(({ key }) => key?.field === field);
  const shops = new Map<string, ShopRow>();

  function complain(row: SheetRow, column: ShopColumn, mistake: string): void {
    read.problems.push(cellProblem({ path, row, column }, mistake, words.table));
  }

  function factsIn(row: SheetRow): RowFacts {
    const facts = emptyRow();
    for (const column of columns) {
      const { key: meaning, heading } = column;
      const other = otherEnd(column, columns);
      if (!meaning || (other && meaning.end === "high")) continue;
      const own = textAt(row, column);
      const ends = meaning.end === "high" ? ["", own] as const : [own, textAt(row, other)] as const;
      const text = meaning.end ? joinedEnds(meaning.field, ...ends) : own;
      if (text === undefined) complain(row, column, words.onlyOneEnd);
      if (!text) continue;
      if (FAILED_FORMULA.test(own)) {
        complain(row, column, words.failedFormula(own));
        continue;
      }
      const wanted = readCell({ text, heading, meaning }, facts, words);
      if (!wanted) continue;
      if (isInWords(text)) {
        read.withNoFigure.push(`${column.letter}${row.number}`);
      } else complain(row, column, words.file.wrong(wanted, JSON.stringify(clip(text, 60))));
    }
    splitAddress(facts.place);
    return facts;
  }

  /** Gives the rows of one shop the same place, and complains where they disagree. */
  function reconcile(shopRow: ShopRow, row: SheetRow): void {
    const { shop, city } = shopRow.place;
    const first = shops.get(`${city}\n${shop}`) ?? (city ? undefined : shops.get(shop));
    if (!first) {
      shops.set(`${city}\n${shop}`, shopRow).set(shop, shopRow);
      return;
    }
    for (const part of ["district", "address"] as const) {
      const known = first.place[part] ??= shopRow.place[part];
      if (!known || (shopRow.place[part] ?? known) === known) continue;
      const column = columnOf(part) ?? columnOf("address")!;
      complain(row, column, words.differsFromRow(first.number, known));
    }
    shopRow.place = first.place;
  }

  for (const row of rows) {
    if (isAside(row) || TOTAL_OR_NOTE.test(textAt(row, columnOf("shop")))) {
      read.skipped.push(row.number);
      continue;
    }
    const facts = factsIn(row);
    const above = read.rows.at(-1);
    // A merged cell, saved as CSV, names its shop only in the first of its rows.
    const continuesAbove = facts.jobs.length > 0 && !facts.place.address &&
      (facts.place.city ?? above?.place.city) === above?.place.city;
    const shop = facts.place.shop ?? (continuesAbove ? above?.place.shop : undefined);
    if (shop === undefined) {
      const saysAnything = columns.some((column) => column.key && textAt(row, column));
      if (saysAnything) complain(row, columnOf("shop")!, words.noShopName);
      else read.skipped.push(row.number);
      continue;
    }
    const city = facts.place.shop ? facts.place.city : above?.place.city;
    const shopRow = { ...facts, place: { ...facts.place, shop, city }, number: row.number };
    reconcile(shopRow, row);
    read.rows.push(shopRow);
  }
  return read;
}
