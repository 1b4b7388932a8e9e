import type { Signal } from "../../git/signal.ts";
import { type Facts, isProductAt, type Mark, marked } from "../../languages/facts.ts";
import type { Node, Source } from "../../languages/source/source.ts";
import type { Check, ParsedChange } from "../check.ts";
import { addedMarks, placeOf } from "../marks.ts";
import { quoted, raise } from "../raise.ts";

/** Whether a handler does nothing, or only returns nothing. */
function dropsError(source: Source, handler: Node): boolean {
  const returnsNothing = (node: Node) =>
    node.role === "return" &&
    /^return(?: (?:nil|null|None|undefined))?;?$/.test(source.codeOf(node));
  return source.holdsOnly(handler, returnsNothing);
}

function swallowingIn(file: Facts): Mark[] {
  if (!file.isProduct) return [];
  const { source } = file;
  return source.all("catch")
    .filter((handler) => isProductAt(file, handler.start) && dropsError(source, handler))
    .map((handler) => marked(file, { at: handler.start, label: source.codeOf(handler) }));
}

function find({ files }: ParsedChange): Signal[] {
  return addedMarks(files, swallowingIn).map((mark) =>
    raise("error_swallowed", {
      file: mark.file,
      at: mark.at,
      detail: `new code catches an error and does nothing with it: ${quoted(mark.context)}`,
      concerns: placeOf(mark),
    })
  );
}

export const ERROR_SWALLOWED: Check = {
  kind: "error_swallowed",
  title: "An error is caught and dropped",
  class: "note",
  neverBlocks: true,
  fix: "Handle the error, report it, or let it through.",
  raisedWhen: "new code catches an error and does nothing with it",
  notRaisedWhen: "it logs, throws, or gives a fallback value",
  find,
};
