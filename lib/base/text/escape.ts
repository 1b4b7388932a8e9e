// Keeps users' and models' text as text, wherever it is put.

/** Characters that move a cursor, recolour a terminal or reorder what is shown. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text for a terminal: line breaks and tabs stay, other control characters become U+FFFD. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n").replace(UNSAFE, "\ufffd");
}

/** {@link printable} text on one line, so that it cannot pose as a line of ours. */
export function oneLine(text: string): string {
  return printable(text).split(/[\n\t]/).map((part) => part.trim()).filter(Boolean).join(" ");
}

/** What begins emphasis, code, a link, a table cell or a formula, anywhere in a line. */
const INLINE_MARKDOWN = /[\\`*[\]|~$]|(?<=\])\(|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)/gu;
/** What begins a heading or a list at the start of a line, and the dot of a bare `www.` link. */
const LEADING_MARKDOWN = /(?<=www)\.|^[#+=-]|(?<=^\d+)[.)](?= |$)/gi;

/** One line of Markdown that shows `text` and makes no markup, link, mention or table cell. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(INLINE_MARKDOWN, "\\$&")
    .replace(LEADING_MARKDOWN, "\\$&")
    .replace(/&(?=#?\w+;)/g, "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@(?=\w)/g, "@\u200b");
}

/** Words as one POSIX shell command. */
export function shellCommand(words: readonly string[]): string {
  return words
    .map((word) => /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)
    .join(" ");
}

/** At most `length` UTF-16 units of `text`, ending in an ellipsis when something was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
