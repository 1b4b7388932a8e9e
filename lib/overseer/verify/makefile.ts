// Reads a Makefile or a justfile, as far as some targets reach.
import { onlyAddsSteps } from "../../platform/shell.ts";
import { codeLines, type Excerpt } from "../../base/formats/excerpts.ts";

/** A rule or a variable, with the indented lines under it. */
interface Item {
  names: string[];
  lines: Excerpt[];
  isRule: boolean;
}

/** These change how every recipe runs. */
const ALWAYS = [
  "SHELL",
  "MAKEFLAGS",
  ".SHELLFLAGS",
  ".IGNORE",
  ".ONESHELL",
  ".DEFAULT_GOAL",
  "include",
];

function itemsOf(text: string): Item[] {
  const items: Item[] = [];
  for (const line of codeLines(text)) {
    if (/^\s/.test(line.text)) {
      items.at(-1)?.lines.push(line);
      continue;
    }
    const [, names = "", colon] = /^(?:export\s+)?([^:=?+]*)(:(?!:?=))?/.exec(line.text)!;
    items.push({ names: names.trim().split(/\s+/), lines: [line], isRule: Boolean(colon) });
  }
  return items;
}

/** The targets that an item depends on, and the variables that it expands. */
function namesUsedBy({ lines, isRule }: Item): string[] {
  const prerequisites = isRule ? lines[0]!.text.replace(/^[^:]*:+/, "").match(/\S+/g) : [];
  const variables = lines.flatMap(({ text }) => text.match(/(?<=\$[({]|\{\{ ?)\w+/g) ?? []);
  return [...prerequisites ?? [], ...variables];
}

/** The lines of some targets, with all that they depend on or expand. None means the first. */
export function linesBehind(text: string, targets: readonly string[]): Excerpt[] {
  const items = itemsOf(text);
  const byName = new Map<string, Item[]>();
  for (const item of items) {
    for (const name of item.names) {
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)!.push(item);
    }
  }
  const first = items.find(({ names, isRule }) => isRule && !names[0]!.startsWith("."));
  const wanted = new Set([...(targets.length > 0 ? targets : first?.names ?? []), ...ALWAYS]);
  const reached = new Set<Item>();
  // The loop also visits the names that it adds.
  for (const name of wanted) {
    for (const item of byName.get(name) ?? []) {
      if (!reached.has(item)) namesUsedBy(item).forEach((other) => wanted.add(other));
      reached.add(item);
    }
  }
  return items.filter((item) => reached.has(item)).flatMap(({ lines }) => lines);
}

/** The commands among a Makefile's lines, with the variables that those lines set put in. */
export function recipesOf(lines: readonly Excerpt[]): string[] {
  const values = new Map([["MAKE", "make"]]);
  for (const { text } of lines) {
    const [, name, value = ""] = /^(?:export\s+)?(\w+)\s*(?:[:?]+)?=(.*)/.exec(text) ?? [];
    if (name) values.set(name, value.trim().slice(0, 500));
  }
  const expand = (text: string) =>
    text.replace(/\$[({](\w+)[)}]/g, (_, name: string) => values.get(name) ?? "");
  const recipes = lines.filter(({ text }) => /^\s/.test(text))
    .map(({ text }) => text.replace(/^\s+[@+-]*/, "")).join("\n").split(/(?<!\\)\n/);
  // Twice, since a variable often names another.
  return recipes.map((text) => expand(expand(text)).replaceAll("$$", "$"));
}

/** Whether the lines behind some targets only gained steps, prerequisites and rules. */
export function recipesOnlyAdd(old: Excerpt[], now: Excerpt[]): boolean {
  const ruleOf = (text = "") => /^(\w[\w.-]*)\s*:([\w\s./-]*)$/.exec(text);
  const oldTargets = new Set(old.map(({ text }) => ruleOf(text)?.[1]));
  // In one shell, only the last step decides how a recipe ends.
  if (now.some(({ text }) => text.startsWith(".ONESHELL"))) return false;
  let kept = 0;
  for (const [at, { text }] of now.entries()) {
    const [was, rule] = [ruleOf(old[kept]?.text), ruleOf(text)];
    const needs = new Set(rule?.[2]?.match(/\S+/g));
    const isSameRule = was && was[1] === rule?.[1] &&
      (was[2]!.match(/\S+/g) ?? []).every((name) => needs.has(name));
    if (text === old[kept]?.text || isSameRule) {
      kept++;
      continue;
    }
    // A second recipe for a target replaces the first, and a new rule must not take over old steps.
    const isNewRule = rule && !oldTargets.has(rule[1]) && !/^\s/.test(old[kept]?.text ?? "");
    const isContinued = text.endsWith("\\") || now[at - 1]?.text.endsWith("\\");
    const isNewStep = /^\s/.test(text) && onlyAddsSteps("", text.replace(/^\s+@?/, ""));
    if (isContinued || !(isNewRule || isNewStep)) return false;
  }
  return kept === old.length;
}
