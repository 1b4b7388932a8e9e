import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

/** A call, an assignment or an early exit is left out. */
export function dropStatement({ droppable, spelling }: Site, source: Source): Edit[] {
  // A constructor cannot do without its parent's.
  if (!droppable || /^super ?\((?!\)\.)/.test(source.codeOf(droppable))) return [];
  return [{ ...droppable, text: spelling.nothing }];
}
