import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const COMPARES = /^(?:[!=]==?|[<>]=?)$/;

/** `a === b` becomes `true`, or `false`. */
export function forceComparison({ operation, operator, spelling }: Site, source: Source): Edit[] {
  if (!COMPARES.test(source.textOf(operator))) return [];
  return [spelling.true, spelling.false].map((text) => ({ ...operation!, text }));
}
