// Edits to the text of a file.
import type { Span } from "../../languages/source/lookup.ts";

/** A stretch of a file, and what replaces it. */
export interface Edit extends Span {
  text: string;
  /** The offset whose line it belongs to. By default, `start`. */
  at?: number;
}

export function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The text, or one stretch of it, after some edits. One that starts inside another is left out. */
export function applied(
  text: string,
  edits: readonly Edit[],
  { start, end }: Span = { start: 0, end: text.length },
): string {
  const pieces = [];
  let copied = start;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied || edit.end > end) continue;
    pieces.push(text.slice(copied, edit.start), edit.text);
    copied = edit.end;
  }
  return pieces.join("") + text.slice(copied, end);
}
