// The values that code picks out: in a comparison, as a `case`, or as a table's key.
import { type Facts, isProductAt } from "../../languages/facts.ts";
import { type Literal, literalsOf } from "../../languages/source/literals.ts";
import { holds, oncePer, type Span, textBefore } from "../../languages/source/lookup.ts";
import type { Node, Source } from "../../languages/source/source.ts";
import { plainPatterns } from "./fragments.ts";
import type { Key } from "./types.ts";
import { sortOf } from "./values.ts";

/** Methods that compare their receiver with their first argument. */
const COMPARES = /^(?:equals\w*|eq|includes|contains|starts_?with|ends_?with)$/i;
/** Functions that compare their first argument with their second. */
const COMPARES_TWO = /[eE]qual\w*$|^(?:Has(?:Pre|Suf)fix|Contains|isclose|matches)$/;
const LOOKS_UP = /^(?:includes|contains|has)$/;
const STORES = /^(?:put|set|insert|of|entry)$/;
/** A call that only makes a value, such as `date(2031, 5, 6)` or `Decimal("2.5")`. */
const MAKES = /^(?:[A-Z]\w*|date\w*|time\w*|of|from|new|vec)$/;
/** What may wrap a list without changing what is in it. */
const WRAPS = /(?:[sS]et|Map|freeze|from|dict)$/;
/** A constant of such a name is a part of the rule. */
const OF_THE_RULE =
  /max|min|limit|default|version|missing|unknown|sentinel|supported|allowed|valid/i;
/** A name that is used more often than this is a working variable. */
const MOST_USES = 8;
const LONGEST_SUBJECT = 80;

type Use = Pick<Key, "subject" | "form" | "picker" | "usedAt">;
/** A value, a group of values or a name, and the node that it is directly in. */
type Operand = Span & { parent?: Node | undefined };

function condition(source: Source, picker: Node, { start, end }: Span): Use {
  const subject = source.code.slice(Math.max(start, end - LONGEST_SUBJECT), end).trim();
  return { form: "condition", subject, picker };
}

/** An entry's subject is the text that opens its table or switch. */
function entry({ code }: Source, picker: Node, table: Span | undefined): Use {
  const start = table?.start ?? 0;
  const opening = textBefore(code, start, 60).split("\n").at(-1) +
    /^[^{[\n]*/.exec(code.slice(start, start + 60))![0];
  return { form: "entry", subject: opening.trim(), picker };
}

function otherSide(operation: Node, value: Span): Span {
  const { start, end, operator } = operation;
  return value.start < operator!.start
    ? { start: operator!.end, end }
    : { start, end: operator!.start };
}

function calledName(source: Source, node: Node | undefined): string {
  return node?.role === "call" ? source.calledName(node) : "";
}

/** Which argument of a call a value is, if one of the first two. */
function positionIn(source: Source, call: Node, value: Span): number {
  const lead = source.code.slice(call.arguments!.start + 1, value.start);
  if (value.start < call.arguments!.start || lead.length > LONGEST_SUBJECT) return -1;
  return lead.replace(/\([^()]*\)/g, "").split(",").length - 1;
}

function useByCall(source: Source, call: Node, value: Span): Use | undefined {
  const name = source.calledName(call);
  const { start, end } = call.arguments!;
  if (value.end <= start) {
    return /^equals/.test(name)
      ? condition(source, call, { start: start + 1, end: end - 1 })
      : undefined;
  }
  const position = positionIn(source, call, value);
  if (position === 0 && COMPARES.test(name) && source.itemsOf(call).length === 1) {
    return condition(source, call, { start: call.start, end: start - name.length - 1 });
  }
  if (position === 1 && COMPARES_TWO.test(name)) {
    return condition(source, call, source.itemsOf(call)[0]!);
  }
  const isStored = position === 0 && STORES.test(name) && source.code[value.end] === ",";
  return isStored ? { form: "entry", subject: source.calleeOf(call), picker: call } : undefined;
}

/** How the code picks out a value, if it does. */
function useOf(source: Source, value: Operand): Use | undefined {
  const { parent } = value;
  if (parent?.role === "call") return useByCall(source, parent, value);
  if (parent?.operator) {
    const operator = source.textOf(parent.operator);
    const isCompared = /^[=!]==?$/.test(operator) ||
      (operator === "in" && value.start < parent.operator.start) ||
      (operator === "-" && value.start > parent.operator.start &&
        calledName(source, parent.parent) === "abs");
    return isCompared ? condition(source, parent, otherSide(parent, value)) : undefined;
  }
  if (parent?.role === "entry" && holds(parent.key, value)) {
    // A quoted key among plain ones, as in `{ standard: 5, "next day": 9 }`, is one more name.
    const table = parent.parent;
    const isAmongNames = table &&
      /^\{\s*[A-Za-z]\w*: /.test(source.code.slice(table.start, table.start + 100));
    return isAmongNames ? undefined : entry(source, parent, table);
  }
  const table = parent?.parent;
  const isPair = parent?.role === "list" && parent.children[0]?.end === value.end &&
    table?.role === "list" && WRAPS.test(calledName(source, table.parent));
  return isPair ? entry(source, parent, table) : undefined;
}

/** How the code looks for a value in a list, if it does. */
function membershipOf(source: Source, list: Operand): Use | undefined {
  const { parent } = list;
  if (parent?.operator && source.textOf(parent.operator) === "in") {
    return list.start > parent.operator.start
      ? condition(source, parent, otherSide(parent, list))
      : undefined;
  }
  if (!LOOKS_UP.test(calledName(source, parent)) || holds(parent!.arguments, list)) {
    return undefined;
  }
  return condition(source, parent!, { start: parent!.arguments!.start + 1, end: parent!.end - 1 });
}

const placesOfNames = oncePer((source: Source) => {
  const places = new Map<string, Span[]>();
  for (const { start, end, found: [name] } of source.matchesOf(/\b[A-Za-z_]\w*/g)) {
    if (!places.has(name)) places.set(name, []);
    places.get(name)!.push({ start, end });
  }
  return places;
});

/** How the code picks out a value or a list by the name that it is given, as in `KNOWN.has(x)`. */
function useByName(source: Source, value: Node, useAt: typeof useOf): Use | undefined {
  const naming = value.parent;
  if (!holds(naming?.value, value)) return undefined;
  const name = source.nameOf(naming!);
  const places = placesOfNames(source).get(name) ?? [];
  if (OF_THE_RULE.test(name) || places.length > MOST_USES) return undefined;
  const uses = places.filter((place) => !holds(naming, place))
    .map((place) => ({ ...place, parent: source.nodeAt(place.start) }));
  if (uses.some((use) => use.parent?.role === "assignment" && holds(use.parent.name, use))) {
    return undefined;
  }
  for (const at of uses) {
    // `KNOWN.length === 3` compares something else than the value.
    const use = (useAt === membershipOf || source.code[at.end] !== ".") && useAt(source, at);
    if (use && use.form === "condition") return { ...use, usedAt: at.start };
  }
  return undefined;
}

/** The tuple, array or made value that a node is directly in. */
function groupAround(source: Source, { parent, start }: Node): Node | undefined {
  const isGroup = parent?.role === "list" ||
    (MAKES.test(calledName(source, parent)) && parent!.arguments!.start <= start);
  return isGroup && start - parent!.start <= 200 ? parent : undefined;
}

function keyOf(source: Source, literal: Literal): Key | undefined {
  const { node } = literal;
  if (literal.type === "keyword") return undefined;
  const own = useOf(source, node) ?? useByName(source, node, useOf);
  if (own) return own.subject.startsWith("typeof ") ? undefined : { ...literal, ...own };
  const group = groupAround(source, node);
  if (!group) return undefined;
  const whole = WRAPS.test(calledName(source, group.parent)) ? group.parent! : group;
  const asMember = membershipOf(source, whole) ?? useByName(source, whole, membershipOf);
  if (asMember) return { ...literal, ...asMember };
  const list = groupAround(source, group);
  const asTuple = useOf(source, group) ?? (list && membershipOf(source, list));
  return asTuple && { ...literal, ...asTuple, tuple: group };
}

/** Whether a key is compared by `!=`. */
export function isRuledOut(source: Source, { picker }: Key): boolean {
  return source.textOf(picker.operator).startsWith("!=");
}

/** Whether a node holds only if both of its sides do. */
export function isConjunction(source: Source, node: Node | undefined): boolean {
  return /^(?:&&|and)$/.test(source.textOf(node?.operator));
}

/** `n % 4 === 0` and `unit !== "kg"` each hold for many values, and so single out none. */
function isPartOfRule(source: Source, key: Key): boolean {
  if (key.value === "0" && key.subject.includes("%")) return true;
  if (!isRuledOut(source, key)) return false;
  // By itself, `!==` checks an argument. Only one that is tacked on to a rule makes an exception.
  const rule = key.picker.parent;
  const isTackedOn = isConjunction(source, rule) && rule!.operator!.start < key.picker.start;
  return !isTackedOn || sortOf(key) !== "sample";
}

/** The keys in the project's own code in a file, in order. */
export function keysOf(file: Facts): Key[] {
  const { source } = file;
  return literalsOf(source).flatMap((literal) => keyOf(source, literal) ?? [])
    .filter((key) => !isPartOfRule(source, key))
    .concat(plainPatterns(source))
    .filter(({ start }) => isProductAt(file, start))
    .sort((a, b) => a.start - b.start);
}
