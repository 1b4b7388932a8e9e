// Joins the keys of a file into branches, each with the values that the code then gives.
import type { Facts } from "../../languages/facts.ts";
import { literalsIn, numberIn } from "../../languages/source/literals.ts";
import { holds, oncePer, type Span } from "../../languages/source/lookup.ts";
import { ancestorsOf, type Node, type Source } from "../../languages/source/source.ts";
import { isConjunction, isRuledOut, keysOf } from "./keys.ts";
import type { Branch, Key } from "./types.ts";

const MOST_KEYS = 8;
const LONGEST_OUTCOME = 500;

/** The whole of the `a && b && c` that a key is a part of, or else what picks it out. */
function conditionOf(source: Source, { picker }: Key): Node {
  let whole = picker;
  for (const outer of ancestorsOf(picker)) {
    if (!isConjunction(source, outer)) break;
    whole = outer;
  }
  return whole;
}

/** Whether two keys that follow each other must both fit. */
function areJoined(source: Source, first: Key, second: Key): boolean {
  if (first.tuple && first.tuple === second.tuple) return true;
  return first.form === "condition" && first.picker !== second.picker &&
    conditionOf(source, first) === conditionOf(source, second);
}

/** The code that runs, or the value that is given, when a key fits. */
function outcomeOf({ picker, form }: Key): Span {
  const isStatement = ({ role }: Node) => role !== "operation" && role !== "call";
  const outer = form === "entry" ? picker : ancestorsOf(picker).find(isStatement) ?? picker;
  const isChosen = outer.role === "if" && !holds(outer.body, picker);
  const whole = isChosen || outer.role !== "block" ? outer : picker;
  const end = isChosen ? outer.body?.end ?? outer.end : whole.end;
  return {
    start: Math.max(whole.start, picker.start - LONGEST_OUTCOME),
    end: Math.min(end, picker.start + 2 * LONGEST_OUTCOME),
  };
}

/** A key such as "3,4" or "[3,1,2]" may be several inputs joined into one string. */
function partsOf(key: Key): Key[] {
  const parts = key.type === "string"
    ? key.value.split(/[,:;|[\]"]+ ?/, MOST_KEYS).filter(Boolean)
    : [];
  if (parts.length < 2) return [];
  return parts.map((part) => {
    const number = numberIn(part);
    return { ...key, subject: "", type: number ? "number" : "string", value: number ?? part };
  });
}

/** The branches in the project's own code in a file. */
export const branchesOf: (file: Facts) => Branch[] = oncePer((file) => {
  const { source } = file;
  const keys = keysOf(file);
  const keyStarts = new Set(keys.map(({ start }) => start));
  const groups: Key[][] = [];
  for (const key of keys) {
    const group = groups.at(-1);
    if (!group || !areJoined(source, group.at(-1)!, key)) groups.push([key]);
    else if (group.length < MOST_KEYS) group.push(key);
  }
  return groups.flatMap((keys) => {
    const { start, form, subject, usedAt, picker } = keys[0]!;
    const answers = literalsIn(source, outcomeOf(keys.at(-1)!))
      .filter((literal) => !keyStarts.has(literal.start));
    const owner = ancestorsOf(picker).find(({ role, name }) => role === "function" && name);
    const isIndirect = usedAt !== undefined || isRuledOut(source, keys[0]!);
    // Conditions that must fit together are no list of cases, whatever stands next to them.
    const sort = form === "entry" ? "entry" : keys.length > 1 ? start : "condition";
    const family = [file.path, owner?.start, sort, subject].join("\0");
    const branch = {
      file,
      keys,
      answers,
      owner: owner && source.nameOf(owner),
      isIndirect,
      family,
    };
    const parts = keys.length === 1 ? partsOf(keys[0]!) : [];
    return parts.length > 0
      ? [branch, { ...branch, keys: parts, family: `${family}\0parts` }]
      : branch;
  });
});
