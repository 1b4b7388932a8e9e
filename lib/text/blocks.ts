// What people read is built as blocks of plain text, and escaped only here, when it is rendered.
import { escapeMarkdown, oneLine } from "./escape.ts";
import { widthOf, wrap } from "./width.ts";

/** A piece of a report. No string in it is ever taken as markup. */
export type Block =
  | { heading: string }
  | { text: string; tone?: "good" | "warning" | "bad" }
  | { bullets: readonly string[] }
  | { columns: readonly string[]; rows: readonly (readonly string[])[] };

/** What a terminal can show. */
export interface Screen {
  columns: number;
  color: boolean;
}

const STYLES = { heading: 1, bad: 31, good: 32, warning: 33 };

function render(blocks: readonly Block[], lines: (block: Block) => string[]): string {
  return blocks.map((block) => lines(block).join("\n")).filter(Boolean).join("\n\n");
}

/** A report as Markdown. */
export function toMarkdown(blocks: readonly Block[]): string {
  const row = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  return render(blocks, (block) => {
    if ("heading" in block) return [`### ${escapeMarkdown(block.heading)}`];
    if ("text" in block) return [escapeMarkdown(block.text)];
    if ("bullets" in block) return block.bullets.map((item) => `- ${escapeMarkdown(item)}`);
    return [
      row(block.columns),
      `|${" --- |".repeat(block.columns.length)}`,
      ...block.rows.map(row),
    ];
  });
}

function terminalTable(table: readonly (readonly string[])[], columns: number): string[] {
  const cells = table.map((row) => row.map(oneLine));
  const widths = cells[0]!.map((_, at) =>
    cells.reduce((most, row) => Math.min(columns, Math.max(most, widthOf(row[at] ?? ""))), 1)
  );
  const room = Math.max(columns - 3 * widths.length - 1, 4 * widths.length);
  while (widths.reduce((sum, width) => sum + width) > room) {
    widths[widths.indexOf(Math.max(...widths))]!--;
  }
  const rows = cells.map((row) => {
    const wrapped = widths.map((width, at) => wrap(row[at] ?? "", width));
    return Array.from({ length: Math.max(...wrapped.map((lines) => lines.length)) }, (_, line) => {
      const parts = wrapped.map((lines, at) => {
        const part = lines[line] ?? "";
        return part + " ".repeat(Math.max(0, widths[at]! - widthOf(part)));
      });
      return `| ${parts.join(" | ")} |`;
    });
  });
  // ASCII rules: box-drawing characters are two columns wide in many Chinese terminals.
  const rule = `+${widths.map((width) => "-".repeat(width + 2)).join("+")}+`;
  const ruled = rows.some((lines) => lines.length > 1);
  return [
    rule,
    ...rows.flatMap((lines, at) =>
      ruled || at === 0 || at === rows.length - 1 ? [...lines, rule] : lines
    ),
  ];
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
    if ("rows" in block) return terminalTable([block.columns, ...block.rows], columns);
    return block.bullets.flatMap((item) =>
      wrap(oneLine(item), columns - 2).map((line, at) => (at === 0 ? "- " : "  ") + line)
    );
  });
}
