import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const PAIRS = [
  ["startsWith", "endsWith"],
  ["startswith", "endswith"],
  ["starts_with", "ends_with"],
  ["start_with?", "end_with?"],
  ["HasPrefix", "HasSuffix"],
  ["some", "every"],
  ["any", "all"],
  ["any?", "all?"],
  ["anyMatch", "allMatch"],
];
const SWAPPED = new Map(PAIRS.flatMap(([one, other]) => [[one, other], [other, one]]));

/** `rows.every(…)` becomes `rows.some(…)`. */
export function swapCall({ name }: Site, source: Source): Edit[] {
  const text = SWAPPED.get(source.textOf(name));
  return text ? [{ ...name!, text }] : [];
}
