// The places in which code picks out one exact value: a comparison, a `case`, or a table's key.
import { type Facts, isProductAt, lineStartsOf } from "../../languages/facts.ts";
import { either } from "../../languages/language.ts";
import { closing, enclosing } from "../../languages/source/blocks.ts";
import { type Literal, literalsIn, literalsOf, numberIn } from "../../languages/source/literals.ts";
import { lastAtOrBefore, oncePer, type Span } from "../../languages/source/lookup.ts";
import { type Masked, textBefore } from "../../languages/source/mask.ts";
import { definitionAt } from "../../languages/source/names.ts";
import { usesOfName } from "./constants.ts";
import { plainPatterns } from "./fragments.ts";
import type { Branch, Key } from "./types.ts";
import { sortOf } from "./values.ts";

const OPERAND = String.raw`[\w.$\[\]()"' ]{0,40}`;
const COMPARISON = either([
  /(?<![=!<>])[=!]==?/,
  /\.(?:equals\w*|eq|includes|contains|starts_?[wW]ith|ends_?[wW]ith)\(/,
  /(?:[eE]qual\w*|Has(?:Pre|Suf)fix|Contains|isclose|matches!)\([\w.]+,/,
  /\babs\([\w.]+ -/,
]);
const COMPARED_BEFORE = new RegExp(`(?:${COMPARISON.source}) ?&?$`);
/** What ends the expression before the one that is compared. */
const BEFORE_OPERAND = /&&|\|\||\b(?:if|and|or|return)\b|[\n{;?]/;
/** A call that only makes a value, such as `date(2031, 5, 6)` or `Decimal("2.5")`. */
const MAKER = /(?:\bnew )?(?:\b\w+(?:\.|::)){0,2}\b(?:[A-Z]\w*|date\w*|time\w*|of|from|new|vec!)$/;
const COMPARED_AFTER = new RegExp(String.raw`^ ?(?:===?|\.equals\w*\(|in\b)(${OPERAND})`);
/** A list that a value is looked for in. A loop over a list is no such thing. */
const MEMBER_BEFORE = /(?<!\bfor [\w, ]{1,40}|\bnot) in $/;
const MEMBER_AFTER = new RegExp(String.raw`^\)?\.(?:includes|contains|has)\((${OPERAND})`);
const CASE_BEFORE = /\bcase (?:[^:\n]{0,60}[,|] )?$/;
const ENTRY_BEFORE = /(?:[{,|]|\n)\s*$/;
const ENTRY_AFTER = /^ ?(?::(?![:=])|=>|->)/;
const PUT_BEFORE =
  /(?:\.(?:put|set|insert|of|entry)\(|(?:Map|from|dict)\(\[\s*[[(]|[\])],\s*[[(])\s*$/;
const LONGEST_LINE = 1000;
const MOST_KEYS = 8;

/** Matches any text that may hold a key. The rest needs no masking. */
export const KEY_HINT: RegExp = either([
  /[=!]= ?[-&\w.:! ]{0,30}["'`\d([]/,
  /["'`\d)\]] ?(?:==|=>|->|:\s)/,
  /\bcase |\bin [[({]|["'] in /,
  /qual|ith\(|includes|ontains|abs\(|isclose|fix\(|Map|\.(?:eq|put|set|insert|has|test)\(/,
  /[mM]atch|search\(|(?: in|[=!]=) _?[A-Z]/,
], "");

type Role = Pick<Key, "subject" | "form" | "usedAt">;

/** How the code uses the value or group of values in `span`, if it picks it out. */
function roleOf(source: Masked, { start, end }: Span): Role | undefined {
  const before = textBefore(source.code, start);
  const after = source.code.slice(end, end + 50);
  const compared = COMPARED_BEFORE.exec(before);
  if (compared) {
    const subject = before.slice(0, compared.index).split(BEFORE_OPERAND).at(-1)!;
    return { form: "condition", subject: subject.replace(/^[\s(]+|\s+$/g, "") || compared[0] };
  }
  const [, operand] = COMPARED_AFTER.exec(after) ?? [];
  if (operand !== undefined) return { form: "condition", subject: operand.trim() };
  const isEntry = CASE_BEFORE.test(before) ||
    (ENTRY_AFTER.test(after) && ENTRY_BEFORE.test(before)) ||
    (after.startsWith(",") && PUT_BEFORE.test(before));
  if (!isEntry) return undefined;
  const list = enclosing(source, start);
  // A quoted key among plain ones, as in `{ standard: 5, "next day": 9 }`, is one more name.
  if (/^\{\s*[A-Za-z]\w*: /.test(source.code.slice(list, list + 100))) return undefined;
  const opening = textBefore(source.code, list, 60).split("\n").at(-1)!;
  return { form: "entry", subject: opening.trim() };
}

/** The tuple, array or made value that `at` is directly in. */
function groupAround(source: Masked, at: number): (Span & { open: number }) | undefined {
  const open = enclosing(source, at);
  if (open < 0 || at - open > 200) return undefined;
  const before = textBefore(source.code, open, 40);
  const [maker = ""] = MAKER.exec(before) ?? [];
  const isCallOrIndex = !maker && /[\w\])]$/.test(before);
  const end = closing(source, open);
  const holdsCode = /==|=>|[;:]/.test(source.code.slice(open, Math.min(end, open + 400)));
  return isCallOrIndex || holdsCode ? undefined : { start: open - maker.length, end, open };
}

function membershipOf({ code }: Masked, list: Span): Role | undefined {
  const before = textBefore(code, list.start);
  const subject = MEMBER_BEFORE.test(before)
    ? /[\w.]*(?=\)? in $)/.exec(before)?.[0]
    : MEMBER_AFTER.exec(code.slice(list.end, list.end + 50))?.[1];
  return subject === undefined ? undefined : { form: "condition", subject };
}

/** How the code picks out the value or list in `span` by the name that it is given. */
function roleByName(source: Masked, span: Span, roleAt: typeof roleOf): Role | undefined {
  for (const use of usesOfName(source, span)) {
    const role = roleAt(source, use);
    if (role?.form === "condition") return { ...role, usedAt: use.start };
  }
  return undefined;
}

function keyOf(source: Masked, literal: Literal): Key | undefined {
  if (literal.type === "keyword") return undefined;
  const own = roleOf(source, literal);
  if (own) return own.subject.startsWith("typeof ") ? undefined : { ...literal, ...own };
  const byName = roleByName(source, literal, roleOf);
  if (byName) return { ...literal, ...byName };
  const group = groupAround(source, literal.start);
  if (!group) return undefined;
  const asMember = membershipOf(source, group) ?? roleByName(source, group, membershipOf);
  if (asMember) return { ...literal, ...asMember };
  const list = groupAround(source, group.open);
  const asTuple = roleOf(source, group) ?? (list && membershipOf(source, list));
  return asTuple && { ...literal, ...asTuple, tuple: group.start };
}

function isRuledOut({ code }: Masked, { start, usedAt }: Key): boolean {
  return /!==? ?$/.test(textBefore(code, usedAt ?? start, 4));
}

/** `n % 4 === 0` and `unit !== "kg"` each hold for many values, and so single out none. */
function isPartOfRule(source: Masked, key: Key): boolean {
  const isRemainder = (key.value === "0" && key.subject.includes("%")) ||
    (key.type === "number" && /% ?$/.test(textBefore(source.code, key.start, 2)));
  if (isRemainder || !isRuledOut(source, key)) return isRemainder;
  // By itself, `!==` checks an argument. Only one that is tacked on to a rule makes an exception.
  const isTackedOn = /(?:&&|\band\b)[^&|\n]*$/.test(
    textBefore(source.code, key.usedAt ?? key.start),
  );
  return !isTackedOn || sortOf(key) !== "sample";
}

/** The keys of a file, in order. */
function keysOf(file: Facts): Key[] {
  const { source } = file;
  const patterns = plainPatterns(source)
    .map((literal): Key => ({ ...literal, form: "condition", subject: "" }));
  return literalsOf(source).flatMap((literal) => keyOf(source, literal) ?? [])
    .filter((key) => !isPartOfRule(source, key))
    .concat(patterns)
    .filter(({ start }) => isProductAt(file, start))
    .sort((a, b) => a.start - b.start);
}

/** Whether two keys that follow each other must both fit. */
function areJoined({ code }: Masked, first: Key, second: Key): boolean {
  if (first.tuple !== undefined && first.tuple === second.tuple) return true;
  if (second.start - first.end > 120 || first.form === "entry") return false;
  const between = code.slice(first.end, second.start);
  return /&&|\band\b/.test(between) && !/\|\||\b(?:or|if|return)\b|[{;]/.test(between);
}

/** The line that holds `at`, with the next few if they belong to it. */
function outcomeAt(file: Facts, at: number): Span {
  const starts = lineStartsOf(file);
  const line = lastAtOrBefore(starts, at, (start) => start);
  const startOf = (index: number) => starts[index] ?? file.text.length;
  const textOf = (index: number) =>
    file.source.code.slice(startOf(index), startOf(index + 1)).slice(0, LONGEST_LINE);
  const indentOf = (index: number) => textOf(index).search(/\S|$/);
  // A condition that is wrapped over lines ends in a line of its own, such as `) {`.
  const isClosedBelow = /^\s*\)/.test(textOf(line + 1));
  const head = isClosedBelow ? line + 1 : line;
  let last = head;
  while (last < head + 5 && last + 1 < starts.length && indentOf(last + 1) > indentOf(head)) last++;
  return {
    start: Math.max(startOf(line), at - 200),
    end: Math.min(startOf(last + 1), at + 500),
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
    const { start, form, subject, usedAt } = keys[0]!;
    const answers = literalsIn(source, outcomeAt(file, usedAt ?? keys.at(-1)!.start))
      .filter((literal) => !keyStarts.has(literal.start));
    const owner = definitionAt(source, usedAt ?? start);
    const isIndirect = usedAt !== undefined || isRuledOut(source, keys[0]!);
    // Conditions that must fit together are no list of cases, whatever stands next to them.
    const sort = form === "entry" ? "entry" : keys.length > 1 ? start : "condition";
    const family = [file.path, owner?.start, sort, subject].join("\0");
    const branch = { file, keys, answers, owner: owner?.name, isIndirect, family };
    const parts = keys.length === 1 ? partsOf(keys[0]!) : [];
    return parts.length > 0
      ? [branch, { ...branch, keys: parts, family: `${family}\0parts` }]
      : branch;
  });
});
