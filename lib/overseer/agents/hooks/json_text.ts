// Edits to a JSON file that leave every other character as its owner typed it.
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
} from "../../../base/formats/jsonc.ts";

/** The keys and positions that lead to a value. */
export type JsonPath = (string | number)[];

/** The line of the first thing that is not JSON, if there is one. */
export function lineOfMistake(text: string, allowComments: boolean): number | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: !allowComments });
  return errors[0] && text.slice(0, errors[0].offset).split("\n").length;
}

function nodeAt(text: string, path: JsonPath): Node {
  return findNodeAtLocation(parseTree(text)!, path)!;
}

/** A key that the object at `path` has twice. Programs differ on which one counts. */
export function repeatedKey(text: string, path: JsonPath): string | undefined {
  const keys = nodeAt(text, path).children!.map(({ children }) => children![0]!.value as string);
  return keys.find((key, at) => keys.indexOf(key) !== at);
}

const endOf = (node: Node): number => node.offset + node.length;

function indentAt(text: string, offset: number): string {
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart))![0];
}

/** How the file breaks and indents its lines. */
function layoutOf(text: string): { lineEnd: string; step: string } {
  return {
    lineEnd: text.includes("\r\n") ? "\r\n" : "\n",
    step: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ",
  };
}

/** Adds a value at the end of the list at `path`, or under `key` at the end of the object there. */
export function append(text: string, path: JsonPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path);
  const { lineEnd, step } = layoutOf(text);
  const outer = lineEnd + indentAt(text, parent.offset);
  const inner = outer + step;
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const added = inner + label + JSON.stringify(value, null, step).replaceAll("\n", inner);

  const last = parent.children!.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${added}${text.slice(endOf(last))}`;
  const inside = text.slice(parent.offset + 1, endOf(parent) - 1);
  const comments = inside.trim() ? inside : outer;
  return text.slice(0, parent.offset + 1) + added + comments + text.slice(endOf(parent) - 1);
}

/** Removes the value at `path`, with its key and its comma. It undoes {@link append} exactly. */
export function remove(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  const member = value.parent!.type === "property" ? value.parent! : value;
  const parent = member.parent!;
  const position = parent.children!.indexOf(member);
  const before = parent.children![position - 1];
  const after = parent.children![position + 1];
  const without = (from: number, to: number): string => text.slice(0, from) + text.slice(to);

  if (before) return without(endOf(before), endOf(member));
  if (after) return without(member.offset, after.offset);
  const hasComments = text.slice(endOf(member), endOf(parent) - 1).trim() !== "";
  return without(parent.offset + 1, hasComments ? endOf(member) : endOf(parent) - 1);
}

/** Replaces the value at `path`. */
export function replace(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  const { lineEnd, step } = layoutOf(text);
  const written = JSON.stringify(value, null, step)
    .replaceAll("\n", lineEnd + indentAt(text, node.offset));
  return text.slice(0, node.offset) + written + text.slice(endOf(node));
}
