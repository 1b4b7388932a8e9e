import type { Site } from "../../../languages/source/sites.ts";
import type { Source } from "../../../languages/source/source.ts";
import type { Edit } from "../edits.ts";

const BY_TYPE: [RegExp, string][] = [
  [/^bool(?:ean)?$/, "false"],
  [/^(?:u?int\d*|[iuf](?:\d+|size)|float\d*|double|long|short|byte)$/, "0"],
  [/^string$/, '""'],
];
const OTHER_CONSTANT = new Map(
  Object.entries({ true: "false", false: "true", True: "False", False: "True", 0: "1" }),
);
const IS_EMPTY = /^(?:null|undefined|None|nil|void 0|""|Ok\(\(\)\))$/;

/** `return total` becomes `return 0`. */
export function returnConstant({ returned, type, spelling }: Site, source: Source): Edit[] {
  const written = source.textOf(returned);
  if (!returned || IS_EMPTY.test(written)) return [];
  const typed = BY_TYPE.find(([pattern]) => pattern.test(source.textOf(type)))?.[1];
  return [{ ...returned, text: OTHER_CONSTANT.get(written) ?? typed ?? spelling.constant }];
}
