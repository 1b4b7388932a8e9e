import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../operator.ts";

const AND = /^(?:&&|and)$/;
const OR = /^(?:\|\||or)$/;

/** `a && b` becomes `a && true`, or `true && b`. */
export function dropClause({ left, operator, right, spelling }: Site, source: Source): Edit[] {
  const written = source.textOf(operator);
  if (!AND.test(written) && !OR.test(written)) return [];
  const text = AND.test(written) ? spelling.true : spelling.false;
  // A side that holds several clauses has sites of its own.
  return [right!, left!]
    .filter((side) => !/&&|\|\||\b(?:and|or)\b/.test(source.codeOf(side)))
    .map((side) => ({ ...side, text }));
}
