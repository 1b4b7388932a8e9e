// Skips that apply on Windows alone. The overseer does not run there, so they hide nothing from it.
import type { Mark } from "../../languages/facts.ts";
import { holds } from "../../languages/source/lookup.ts";
import { ancestorsOf } from "../../languages/source/source.ts";

/** Each `if` whose first branch holds a skip, as `if(CONDITION)`. */
function guardsOf({ file: { source }, at }: Mark): string[] {
  const node = source.nodeAt(at);
  return [...node ? [node] : [], ...ancestorsOf(node)]
    .filter(({ role, body }) => role === "if" && holds(body, { start: at, end: at + 1 }))
    .map(({ condition }) => `if(${source.textOf(condition).replace(/^\((.*)\)$/s, "$1")})`);
}

/** Whether a skip's own condition, or one around it, is the usual test for Windows and no more. */
export function isForWindows(skip: Mark): boolean {
  const pattern = skip.file.language?.idioms.onlyOnWindows;
  return [skip.label, ...guardsOf(skip)]
    .some((text) => pattern?.test(text.replace(/\s+/g, "").replaceAll("'", '"')));
}
