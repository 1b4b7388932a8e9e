import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const PAIRS = [["+", "-"], ["*", "/"], ["+=", "-="], ["*=", "/="], ["==", "!="], ["===", "!=="]];
const SWAPPED = new Map(PAIRS.flatMap(([one, other]) => [[one, other], [other, one]]));
SWAPPED.set("//", "*").set("%", "*");

/** `a + b` becomes `a - b`, and `a == b` becomes `a != b`. */
export function swapOperator({ operation, operator }: Site, source: Source): Edit[] {
  const text = SWAPPED.get(source.textOf(operator));
  if (!text) return [];
  const buildsText = !/^[!=]=/.test(text) && source.all("string", operation).length > 0;
  return buildsText ? [] : [{ ...operator!, text }];
}
