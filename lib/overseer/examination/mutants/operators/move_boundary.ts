import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const MOVED: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

/** In `if (n > max) return max`, both sides of the boundary give the same result. */
function isClamp({ operation, left, right }: Site, source: Source): boolean {
  const after = source.code.slice(operation!.end, operation!.end + 200);
  const chosen = /^[\s):{]*(?:return\b|else\b|\?|[\w.$>-]+ =)?\s*([^\n;:}]+)/.exec(after)?.[1];
  return [left, right].some((side) => source.codeOf(side) === chosen?.trim());
}

/** `a < b` becomes `a <= b`. */
export function moveBoundary(site: Site, source: Source): Edit[] {
  const text = MOVED[source.textOf(site.operator)];
  return text && !isClamp(site, source) ? [{ ...site.operator!, text }] : [];
}
