import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../operator.ts";

const LEAVES = /^[\s{]*(?:then\s+)?(?:return|throw|raise|continue|next|break)\b/;

/** A guard never applies, and any other branch is always taken. Those are the paths tests leave out. */
export function forceCondition({ condition, body, spelling }: Site, source: Source): Edit[] {
  if (!condition) return [];
  const isGuard = LEAVES.test(source.codeOf(body));
  return [{ ...condition, text: isGuard ? spelling.false : spelling.true }];
}
