import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const AND = /^(?:&&|and)$/;
const OR = /^(?:\|\||or)$/;

/** `a && b` becomes `a && true`, or `true && b`. */
export function dropClause({ left, operator, right, spelling }: Site, source: Source): Edit[] {
  const written = source.textOf(operator);
  if (!AND.test(written) && !OR.test(written)) return [];
  const text = AND.test(written) ? spelling.true : spelling.false;
  // A side that goes on with the same chain has sites of its own.
  return [right!, left!]
    .filter((side) => !source.codeOf(side).split(/\s+/).includes(written))
    .map((side) => ({ ...side, text }));
}
