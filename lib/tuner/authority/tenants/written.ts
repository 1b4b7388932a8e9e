// A sheet as it was written: one line of text for each row, each cell after its heading.
import { digestOf } from "../../../base/digest.ts";
import type { JsonObject } from "../../../base/json.ts";

/** The sheet that a tenant was imported from. */
export interface WrittenSheet {
  lines: string[];
  /** Whether the terms were edited by hand after the import. They then count for more. */
  isOutdated: boolean;
}

/** A filled cell. A title or a footnote has no heading. */
export interface WrittenCell {
  heading: string;
  value: string;
}

/** The keys of a tenant file that were not read from the sheet. */
const NOT_TERMS = ["name", "status", "recruiters", "notes", "criteria", "sheet"];

/** A row as one line, such as `门店: 湖滨店 | 时薪: 22元`. */
export function lineOf(cells: readonly WrittenCell[]): string {
  const flat = (text: string): string => text.replace(/\s*\n\s*/g, " / ").replaceAll("|", "｜");
  return cells.filter(({ value }) => value)
    .map(({ heading, value }) => flat(heading ? `${heading}: ${value}` : value)).join(" | ");
}

/** The cells of a line that have headings. */
export function cellsOf(line: string): WrittenCell[] {
  return line.split(" | ").flatMap((cell) => {
    const [, heading, value] = /^(.*?): (.+)$/.exec(cell) ?? [];
    return heading && value ? [{ heading, value }] : [];
  });
}

/** Changes whenever a tenant file's shops, jobs or terms do. */
export function termsDigest(document: JsonObject): string {
  const terms = Object.entries(document).filter(([key]) => !NOT_TERMS.includes(key));
  return `terms-${digestOf(Object.fromEntries(terms)).slice(0, 12)}`;
}
