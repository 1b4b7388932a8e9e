// Which of a file's skips and pragmas were there before.
import type { Mark } from "./facts.ts";
import { likeness, Matching, shingles } from "./matching.ts";

/** How alike the lines that two markers guard must be for one to be the other, edited. */
const EDITED = 0.5;
/** A pragma that names no rule, and so silences all. */
const BLANKET = /(noqa|ignore|nolint|disable(-next)?(-line)?)$/i;

/** A marker's label, free of layout. */
export function labelOf({ label }: Mark): string {
  return label.replaceAll(" ", "");
}

/** A marker and what it guards. */
export function placeOf(mark: Mark): string {
  return `${labelOf(mark)}\0${mark.context}`;
}

/** Whether the pragma `now` silences only some of what `old` did. */
function narrows(old: Mark, now: Mark): boolean {
  const [before, after] = [old, now].map(({ label }): string[] =>
    label.match(/[\w@/:-]*\w/g) ?? []
  );
  const [wide, narrow] = BLANKET.test(old.label) ? [after!, before!] : [before!, after!];
  return !BLANKET.test(now.label) && narrow.every((word) => wide.includes(word));
}

/** Pairs a file's old and new markers. A pragma also stays itself while it stays in its place. */
export function matchMarks<T extends Mark>(old: T[], now: T[], arePragmas: boolean): Matching<T> {
  const marks = new Matching(old, now).by(placeOf).byScore((a, b) =>
    labelOf(a) === labelOf(b) || arePragmas && narrows(a, b)
      ? likeness(shingles(a.context), shingles(b.context)) / EDITED
      : 0
  );
  return arePragmas ? marks.by((mark) => `${labelOf(mark)}\0${mark.above}`) : marks;
}
