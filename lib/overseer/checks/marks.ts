// Which of the skips, pragmas and other marks in a change were there before.
import type { Facts, FileChange, Mark } from "../languages/facts.ts";
import { likeness, Matching, shingles } from "../languages/source/matching.ts";
import { oncePer } from "../languages/source/lookup.ts";

/** How alike the lines that two markers guard must be for one to be the other, edited. */
const EDITED = 0.5;
/** A pragma that names no rule, and so silences all. */
const BLANKET = /(noqa|ignore|nolint|disable(-next)?(-line)?)$/i;

/** A marker's label, free of layout. */
export const labelOf: (mark: Mark) => string = oncePer(({ label }) => label.replaceAll(" ", ""));

/** A marker and what it guards. */
export function placeOf(mark: Mark): string {
  return `${labelOf(mark)}\0${mark.context}`;
}

const contextOf = oncePer(({ context }: Mark) => shingles(context));
const rulesOf = oncePer(({ label }: Mark) => (
  { isBlanket: BLANKET.test(label), words: new Set(label.match(/\w[\w@/:-]*(?<=\w)/g)) }
));

function isSubset(some: Set<string>, all: Set<string>): boolean {
  return some.size <= all.size && [...some].every((word) => all.has(word));
}

/** Whether the pragma `now` silences only some of what `old` did. */
function narrows(old: Mark, now: Mark): boolean {
  const before = rulesOf(old);
  const after = rulesOf(now);
  if (after.isBlanket) return false;
  // A blanket pragma is narrowed by naming rules, and any other by naming fewer.
  return before.isBlanket
    ? isSubset(before.words, after.words)
    : isSubset(after.words, before.words);
}

/** Collects one sort of marks from each changed file, and tells which are new in the change. */
export class MarkChanges {
  readonly #arePragmas: boolean;
  readonly #gone: Mark[][] = [];
  readonly #come: Mark[][] = [];

  /** A pragma also stays itself when it is narrowed, or while it stays in its place. */
  constructor({ arePragmas = false } = {}) {
    this.#arePragmas = arePragmas;
  }

  /** Takes the marks of one file. `counts` may leave out some of the new ones. */
  add(old: Mark[] = [], now: Mark[] = [], counts: (mark: Mark) => boolean = () => true): void {
    const marks = new Matching(old, now).by(placeOf).byScore((a, b) => this.#sameness(a, b));
    if (this.#arePragmas) marks.by((mark) => `${labelOf(mark)}\0${mark.above}`);
    this.#gone.push(marks.gone);
    this.#come.push(marks.come.filter(counts));
  }

  /** The marks that did not merely move, within their file or from another. */
  added(): Mark[] {
    return new Matching(this.#gone.flat(), this.#come.flat()).by(placeOf).come;
  }

  #sameness(old: Mark, now: Mark): number {
    const saysTheSame = labelOf(old) === labelOf(now) || (this.#arePragmas && narrows(old, now));
    return saysTheSame ? likeness(contextOf(old), contextOf(now)) / EDITED : 0;
  }
}

/** The marks of one sort that a change adds. The old files are parsed only if a new one has some. */
export function addedMarks(
  files: readonly FileChange[],
  marksOf: (file: Facts) => Mark[],
  marks: MarkChanges = new MarkChanges(),
): Mark[] {
  const now = files.map(({ after }) => after ? marksOf(after) : []);
  if (now.every(({ length }) => length === 0)) return [];
  files.forEach(({ before }, at) => marks.add(before && marksOf(before), now[at]));
  return marks.added();
}
