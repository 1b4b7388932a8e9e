// JSON that may have comments and trailing commas.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
} from "npm:jsonc-parser@^3.3.1";
import { parseJson } from "../json.ts";

export { findNodeAtLocation, type Node, type ParseError, parseTree };

/** The value of such a text. Undefined if it is broken. */
export function looseJson(text: string, { allowTrailingComma = true } = {}): unknown {
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma });
    return tree && errors.length === 0 ? structuredClone(getNodeValue(tree)) : undefined;
  } catch {
    // It nests deeper than the stack allows.
    return undefined;
  }
}

/** The line on which a path of keys is written, or 1 if it is not there. */
export function lineOfKeys(text: string, keys: readonly string[]): number {
  const tree = parseTree(text);
  const key = tree && findNodeAtLocation(tree, [...keys])?.parent;
  return text.slice(0, key?.offset ?? 0).split("\n").length;
}
