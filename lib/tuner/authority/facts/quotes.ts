// Finds quoted words in a text, whatever was done to their spacing and punctuation.
import { plain } from "./claim.ts";

/** Where a quote may leave words out: at an ellipsis, or between a sheet's cells or rows. */
const GAP = /…|\.{3}|[|\n;；]/;

/** Letters and figures only. Each figure is fenced, so that 500 is not found in 4500 or 500.5. */
export function lettersOf(text: string): string {
  return plain(text).replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")
    .replace(/\d+(?:\.\d+)?|[^\p{L}]/gu, (found) => /\d/.test(found) ? `<${found}>` : "");
}

/** Tells whether a quote is from `source`. */
export function quoteTest(source: string): (quote: string) => boolean {
  const letters = lettersOf(source);
  return (quote) => {
    const parts = quote.split(GAP).map(lettersOf).filter(Boolean);
    if (parts.length === 0) return quote.trim() !== "" && source.includes(quote);
    return parts.every((part) => letters.includes(part));
  };
}

/** Whether one of two quotes from the same reply holds the other. */
export function overlap(one: string, other: string): boolean {
  const [a, b] = [lettersOf(one), lettersOf(other)];
  return a.includes(b) || b.includes(a);
}
