// Models and our own messages put code between backticks. A page shows it as code.
import { type Content, markup } from "../../base/text/html/markup.ts";

/** A fenced block, or a span within one line. */
const CODE = /(^```\w*\n[^]{0,5000}?\n```$|`[^`\n]+`)/m;

/** A text with its code marked as such. All of it stays text. */
export function withCode(text: string): Content {
  return text.split(CODE).map((part, at) => {
    if (at % 2 === 0) return part;
    const code = part.startsWith("```")
      ? part.slice(part.indexOf("\n") + 1, -4)
      : part.slice(1, -1);
    return markup`<code>${code}</code>`;
  });
}
