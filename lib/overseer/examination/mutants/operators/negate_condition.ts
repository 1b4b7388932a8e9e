import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

/** `if (a)` becomes `if (!(a))`. */
export function negateCondition({ condition, loop, spelling }: Site, source: Source): Edit[] {
  const span = condition ?? loop;
  return span ? [{ ...span, text: `${spelling.not}(${source.textOf(span)})` }] : [];
}
