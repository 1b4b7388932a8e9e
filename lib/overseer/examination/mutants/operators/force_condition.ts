import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const LEAVES = /^[\s{]*(?:then\s+)?(?:return|throw|raise|continue|next|break)\b/;

/** First a guard never applies, and any other branch is always taken: tests leave those paths out. */
export function forceCondition({ condition, body, spelling }: Site, source: Source): Edit[] {
  if (!condition) return [];
  const isGuard = LEAVES.test(source.codeOf(body));
  const texts = isGuard ? [spelling.false, spelling.true] : [spelling.true, spelling.false];
  return texts.map((text) => ({ ...condition, text }));
}
