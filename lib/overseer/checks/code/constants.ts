// Follows a value that is given a name, such as `KNOWN = new Set([...])`, to where the name is used.
import { oncePer, type Span } from "../../languages/source/lookup.ts";
import { type Masked, textBefore } from "../../languages/source/mask.ts";

const TYPE = String.raw`(?:: ?[^=\n]{1,60})?`;
/** What may wrap a list without changing what is in it. */
const WRAPPER = String
  .raw`(?:(?:new )?[\w.:]{0,20}(?:[sS]et|Map|freeze|from)(?:<[^=\n]{1,40}>)?\(|&|(?:map)?\[\w*\]\w+)?`;
const NAMING = new RegExp(
  String.raw`(?:^|\n)[ \t]*(?:[a-z]+ ){0,3}(\w+)${TYPE} :?= ${WRAPPER}\s*$`,
);
const ENDS_STATEMENT = /^\s*\)?(?: as const)?[ \t]*(?:;|\r?\n|$)/;
/** A constant of such a name is a part of the rule. */
const OF_THE_RULE =
  /max|min|limit|default|version|missing|unknown|sentinel|supported|allowed|valid/i;
/** A name that is used more often than this is a working variable. */
const MOST_USES = 8;

const placesOfNames = oncePer(({ code }: Masked) => {
  const places = new Map<string, Span[]>();
  for (const { 0: name, index: start } of code.matchAll(/\b[A-Za-z_]\w*/g)) {
    if (!places.has(name)) places.set(name, []);
    places.get(name)!.push({ start, end: start + name.length });
  }
  return places;
});

/** The uses of the name that is given to the value or list in `span`. None if it gets no name. */
export function usesOfName(source: Masked, { start, end }: Span): Span[] {
  const { code } = source;
  if (!ENDS_STATEMENT.test(code.slice(end, end + 20))) return [];
  const before = textBefore(code, start, 140);
  const naming = NAMING.exec(before);
  if (!naming || OF_THE_RULE.test(naming[1]!)) return [];
  const places = placesOfNames(source).get(naming[1]!) ?? [];
  if (places.length > MOST_USES) return [];
  const statement = start - naming[0].length;
  const uses = places.filter((place) => place.start < statement || place.start >= end);
  const isReassigned = uses.some((use) => /^ ?[-+]?=[^=]/.test(code.slice(use.end, use.end + 4)));
  return isReassigned ? [] : uses;
}
