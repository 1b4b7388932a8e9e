import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

/** Calls that give a value like the one they work on, so that the code runs without them. */
const ADJUSTS = new RegExp(
  "^(?:(?:[lr]?trim|[lr]?strip|(?:to_?|strto)?(?:lower|upper)|(?:to)?sort|(?:to)?reverse|replace)\\w*|" +
    "filter|slice|substring|distinct|uniq|compact|downcase|upcase|abs|round|floor|ceil|min|max)$",
  "i",
);

/** `name.trim()` becomes `name`, and `abs(n)` becomes `n`. */
export function dropCall({ call, name, kept }: Site, source: Source): Edit[] {
  if (!call || !kept || !ADJUSTS.test(source.textOf(name))) return [];
  if (kept.start > call.start) return [{ ...call, text: source.textOf(kept) }];
  return [{ start: kept.end, end: call.end, text: "", at: name!.start }];
}
