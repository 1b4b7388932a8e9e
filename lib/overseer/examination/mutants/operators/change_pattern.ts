import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

/** Escapes, classes and the openings of groups are passed over. The rest is captured. */
const PIECES = /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?|([$^]|(?:[*+?]|\{\d+,?\d*\})\??)/g;

/** A regular expression loses an anchor or a quantifier: `/^a+/` becomes `/a+/`, or `/^a/`. */
export function changePattern({ pattern }: Site, source: Source): Edit[] {
  const written = source.textOf(pattern);
  return [...written.matchAll(PIECES)]
    .filter(([, piece]) => piece && piece !== written)
    .map(({ 0: piece, index }) => {
      const text = written.slice(0, index) + written.slice(index + piece.length);
      return { ...pattern!, text };
    });
}
