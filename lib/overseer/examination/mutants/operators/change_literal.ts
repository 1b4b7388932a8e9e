import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import { isProse } from "../arid.ts";
import type { Edit } from "../edits.ts";

const FLIPPED = new Map(
  Object.entries({ true: "false", false: "true", True: "False", False: "True" }),
);
const QUOTED = /^(["'`])(?!\1\1)(.*)\1$/;

/** `"/"` becomes `""`, `""` becomes `"x"`, and `true` becomes `false`. */
export function changeLiteral({ literal }: Site, source: Source): Edit[] {
  const written = source.textOf(literal);
  const [, quote, inside] = QUOTED.exec(written) ?? [];
  if (isProse(written)) return [];
  const text = quote ? `${quote}${inside ? "" : "x"}${quote}` : FLIPPED.get(written);
  return text ? [{ ...literal!, text }] : [];
}
