// What people read is built as blocks of plain text, and escaped only here, when it is rendered.
import { escapeMarkdown, oneLine, printable } from "./escape.ts";
import { widthOf, wrap } from "./width.ts";

/** Whether a text is good news, a warning or bad news. */
export type Tone = "good" | "warning" | "bad";

/** A piece of a report. No string in it is ever taken as markup. */
export type Block =
  | { heading: string }
  | { text: string; tone?: Tone }
  | { code: string }
  | { bullets: readonly string[] }
  | { columns: readonly string[]; rows: readonly (readonly string[])[] };

/** What a terminal can show. */
export interface Screen {
  columns: number;
  color: boolean;
}

const STYLES = { heading: 1, bad: 31, good: 32, warning: 33 };
const LEAST_COLUMN = 4;

function render(blocks: readonly Block[], lines: (block: Block) => string[]): string {
  return blocks.map((block) => lines(block).join("\n")).filter(Boolean).join("\n\n");
}

/** The fence is longer than any run of backticks in the code, so the code cannot close it. */
function fenced(code: string): string[] {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [fence, printable(code).trimEnd(), fence];
}

/** A report as Markdown. */
export function toMarkdown(blocks: readonly Block[]): string {
  const row = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  return render(blocks, (block) => {
    if ("heading" in block) return [`### ${escapeMarkdown(block.heading)}`];
    if ("text" in block) return [escapeMarkdown(block.text)];
    if ("code" in block) return fenced(block.code);
    if ("bullets" in block) return block.bullets.map((item) => `- ${escapeMarkdown(item)}`);
    return [
      row(block.columns),
      `|${" --- |".repeat(block.columns.length)}`,
      ...block.rows.map(row),
    ];
  });
}

type Row = readonly string[];

/** Each column's width. The widest one gives way until the table fits the screen. */
function columnWidths(rows: readonly Row[], screenColumns: number): number[] {
  const widths = rows[0]!.map((_, at) => {
    const widest = rows.reduce((most, row) => Math.max(most, widthOf(row[at] ?? "")), 1);
    return Math.min(widest, screenColumns);
  });
  const borders = 3 * widths.length + 1;
  const room = Math.max(screenColumns - borders, LEAST_COLUMN * widths.length);
  while (widths.reduce((sum, width) => sum + width) > room) {
    widths[widths.indexOf(Math.max(...widths))]!--;
  }
  return widths;
}

/** The lines of one row, with each cell wrapped to its column. */
function rowLines(row: Row, widths: readonly number[]): string[] {
  const cells = widths.map((width, at) => wrap(row[at] ?? "", width));
  const height = Math.max(...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const padded = cells.map((lines, at) => {
      const part = lines[line] ?? "";
      return part + " ".repeat(Math.max(0, widths[at]! - widthOf(part)));
    });
    return `| ${padded.join(" | ")} |`;
  });
}

function terminalTable(table: readonly Row[], screenColumns: number): string[] {
  const cells = table.map((row) => row.map(oneLine));
  const widths = columnWidths(cells, screenColumns);
  const rows = cells.map((row) => rowLines(row, widths));
  // The rules are ASCII, because box-drawing characters are double width in many Chinese terminals.
  const rule = `+${widths.map((width) => "-".repeat(width + 2)).join("+")}+`;
  const anyRowWraps = rows.some((lines) => lines.length > 1);
  const ruled = rows.flatMap((lines, at) => {
    const isFirstOrLast = at === 0 || at === rows.length - 1;
    return anyRowWraps || isFirstOrLast ? [...lines, rule] : lines;
  });
  return [rule, ...ruled];
}

/** A report for a terminal, wrapped to its width. */
export function toTerminal(blocks: readonly Block[], { columns, color }: Screen): string {
  const paragraph = (text: string, style?: keyof typeof STYLES): string[] =>
    wrap(oneLine(text), columns).map((line) =>
      color && style ? `\x1b[${STYLES[style]}m${line}\x1b[0m` : line
    );
  return render(blocks, (block) => {
    if ("heading" in block) return paragraph(`== ${block.heading} ==`, "heading");
    if ("text" in block) return paragraph(block.text, block.tone);
    if ("code" in block) return [printable(block.code).trimEnd().replace(/^/gm, "  | ")];
    if ("rows" in block) return terminalTable([block.columns, ...block.rows], columns);
    return block.bullets.flatMap((item) =>
      wrap(oneLine(item), columns - 2).map((line, at) => (at === 0 ? "- " : "  ") + line)
    );
  });
}
