import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

/** `a?.b` becomes `a.b`, and `a ?? b` becomes `a ?? null`. */
export function dropNullCheck({ optional, operator, right }: Site, source: Source): Edit[] {
  if (source.textOf(operator) === "??") return [{ ...right!, text: "null" }];
  if (!optional) return [];
  return [{ ...optional, text: /[[(]/.test(source.text[optional.end]!) ? "" : "." }];
}
