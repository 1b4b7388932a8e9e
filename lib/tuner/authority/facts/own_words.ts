// A reply that repeats a cell of the sheet, or a sentence of the notes, is true as it stands.
import type { Opening } from "../tenants/openings.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { cellsOf } from "../tenants/written.ts";
import { anyOf, mentions, plain } from "./claim.ts";
import { masked, namesOf } from "./names.ts";
import { lettersOf } from "./quotes.ts";
import type { Reading } from "./scope.ts";

const SENTENCE_END = /[。！？!?\n]/;
/** Words that join a name, a heading and a value, and add nothing to them. */
const JOINERS = /□店?|的话|[的是为按]/g;
/** Each tenant's phrases, with the bare form of each. */
const known = new WeakMap<Tenant, Map<string, string>>();

function bare(words: string, tenant: Tenant): string {
  const { anyPlace, anyJob } = namesOf(tenant);
  return lettersOf(masked(masked(plain(words), anyPlace), anyJob).replace(JOINERS, ""));
}

/** A bare figure means nothing without its heading. */
function phrasesIn(row: string): string[] {
  return cellsOf(row).flatMap(({ heading, value }) =>
    /^\p{L}/u.test(value) ? [heading + value, value] : [heading + value]
  );
}

/** What the sheet says of one opening. */
function phrasesOn({ shop, job }: Opening, rows: readonly string[]): string[] {
  const names = [shop?.name, job?.replace(/ \(.*\)$/, "")].filter((name) => name !== undefined);
  return rows.filter((row) => names.every((name) => row.includes(name))).flatMap(phrasesIn);
}

/** Those of `quotes` that say no more than a phrase of the tenant's which the reply holds whole. */
export function inOwnWords(quotes: readonly string[], reading: Reading): Set<string> {
  if (quotes.length === 0) return new Set();
  const { tenant, text, scopeOf } = reading;
  const rows = tenant.sheet && !tenant.sheet.isOutdated ? tenant.sheet.lines : [];
  const notes = tenant.notes.flatMap((note) => note.split(SENTENCE_END));
  if (!known.has(tenant)) {
    const phrases = [...new Set([...notes, ...rows.flatMap(phrasesIn)])];
    known.set(tenant, new Map(phrases.map((phrase) => [phrase, bare(phrase, tenant)])));
  }
  const [said, letters] = [bare(text, tenant), lettersOf(text)];
  const held = [...known.get(tenant)!].filter(([, words]) => said.includes(words));

  function isBorneOut(quote: string): boolean {
    const claimed = bare(quote, tenant);
    const bearing = new Set(
      held.flatMap(([phrase, words]) => words.includes(claimed) ? phrase : []),
    );
    if (!claimed || bearing.size === 0) return false;
    // Each place where the clause ends, which is after every name in it.
    const ends = mentions(text, new RegExp(`(?<=${anyOf([plain(quote)]).source})`, "g"));
    if (ends.length === 0) return false;
    // A note may name its own shop, so its names must be repeated too.
    if (notes.some((note) => bearing.has(note) && letters.includes(lettersOf(note)))) return true;
    return ends.every((end) =>
      scopeOf(end).groups.every((group) =>
        group.some((opening) => phrasesOn(opening, rows).some((phrase) => bearing.has(phrase)))
      )
    );
  }
  return new Set([...new Set(quotes)].filter(isBorneOut));
}
