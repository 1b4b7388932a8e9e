// A reply that repeats a cell of the sheet, or a sentence of the notes, is true as it stands.
import type { Opening } from "../tenants/openings.ts";
import { cellsOf } from "../tenants/written.ts";
import { anyOf, type Claim, mentions, plain } from "./claim.ts";
import { masked, namesOf } from "./names.ts";
import { lettersOf } from "./quotes.ts";
import type { Reading } from "./scope.ts";

const SENTENCE_END = /[。！？!?\n]/;
/** Words that join a name, a heading and a value, and add nothing to them. */
const JOINERS = /□店?|的话|[的是为按]/g;

/** What the sheet says of one opening. A bare figure means nothing without its heading. */
function phrasesOn({ shop, job }: Opening, rows: readonly string[]): string[] {
  const names = [shop?.name, job?.replace(/ \(.*\)$/, "")].filter((name) => name !== undefined);
  const own = rows.filter((row) => names.every((name) => row.includes(name)));
  return own.flatMap(cellsOf).flatMap(({ heading, value }) =>
    /^\p{L}/u.test(value) ? [heading + value, value] : [heading + value]
  );
}

/** Whether the reply holds a whole phrase of the tenant's, and `claim` says no more than that. */
export function isInOwnWords({ quote }: Claim, { tenant, text, scopeOf }: Reading): boolean {
  const rows = tenant.sheet && !tenant.sheet.isOutdated ? tenant.sheet.lines : [];
  const notes = tenant.notes.flatMap((note) => note.split(SENTENCE_END));
  if (rows.length + notes.length === 0) return false;
  const { anyPlace, anyJob } = namesOf(tenant);
  const bare = (words: string): string =>
    lettersOf(masked(masked(plain(words), anyPlace), anyJob).replace(JOINERS, ""));
  const [said, claimed] = [bare(text), bare(quote)];
  // Each place where the clause ends, which is after every name in it.
  const ends = mentions(text, new RegExp(`(?<=${anyOf([plain(quote)]).source})`, "g"));
  if (!claimed || ends.length === 0) return false;

  const bearsOut = (phrase: string): boolean =>
    bare(phrase).includes(claimed) && said.includes(bare(phrase));
  // A note may name its own shop, so its names must be repeated too.
  if (notes.some((note) => bearsOut(note) && lettersOf(text).includes(lettersOf(note)))) {
    return true;
  }
  return ends.every((end) =>
    scopeOf(end).groups.every((group) =>
      group.some((opening) => phrasesOn(opening, rows).some(bearsOut))
    )
  );
}
