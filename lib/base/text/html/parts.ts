// The parts that pages are built from. They match the classes of the base style.
import type { Block, Tone } from "../blocks.ts";
import { type Content, type Markup, markup } from "./markup.ts";

/** A paragraph that stands out. */
export function notice(content: Content, tone?: Tone): Markup {
  return markup`<p class="notice text ${tone ?? "plain"}">${content}</p>`;
}

/** A word or two that give a state. */
export function badge(text: string, tone?: Tone): Markup {
  return markup`<span class="badge ${tone ?? "plain"}">${text}</span>`;
}

/** A list. An empty one shows nothing. */
export function bullets(items: readonly Content[]): Content {
  if (items.length === 0) return undefined;
  return markup`<ul>${items.map((item) => markup`<li class="text">${item}</li>`)}</ul>`;
}

/** Labels with their values. A label with no value is left out. */
export function facts(entries: readonly (readonly [label: string, value: Content])[]): Markup {
  const rows = entries
    .filter(([, value]) => value || value === 0)
    .map(([label, value]) => markup`<dt>${label}</dt><dd class="text">${value}</dd>`);
  return markup`<dl class="facts">${rows}</dl>`;
}

/** A table. In a narrow window each row becomes a short list. */
export function table(columns: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const head = columns.map((column) => markup`<th scope="col">${column}</th>`);
  const body = rows.map((row) => {
    const cells = row.map((cell, at) => markup`<td data-label="${columns[at]}">${cell}</td>`);
    return markup`<tr>${cells}</tr>`;
  });
  return markup`<table class="stacks"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

/** Blocks as HTML. Their headings get `level`. */
export function toHtml(blocks: readonly Block[], level: 2 | 3 = 2): Markup {
  function partOf(block: Block): Content {
    if ("heading" in block) {
      return level === 2 ? markup`<h2>${block.heading}</h2>` : markup`<h3>${block.heading}</h3>`;
    }
    if ("bullets" in block) return bullets(block.bullets);
    if ("code" in block) return markup`<pre>${block.code}</pre>`;
    if ("rows" in block) return table(block.columns, block.rows);
    if (block.tone) return notice(block.text, block.tone);
    return markup`<p class="text">${block.text}</p>`;
  }
  return markup`${blocks.map(partOf)}`;
}
