// Joins the pieces of a streamed message, and keeps every field, known or not.
import { isObject, type JsonObject } from "../base/json.ts";

/** Fields whose strings come in pieces. Any other string, such as an id, is repeated whole. */
const STREAMED_TEXT = /^(content|text|summary|thinking|refusal|reasoning(_content|_text)?)$/;

function asParts(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value ? [{ type: "text", text: value }] : [];
}

/** Whether `next` is more of the block `last`. A signed or encrypted block is complete. */
function continues(last: JsonObject, next: JsonObject): boolean {
  const isSameBlock = "type" in next && next.type === last.type && next.index === last.index;
  const isText = Object.keys(last).some((name) => STREAMED_TEXT.test(name));
  return isSameBlock && isText && !last.signature && !last.data;
}

function joinLists(joined: unknown[], more: unknown[]): unknown[] {
  for (const next of more) {
    const last = joined.at(-1);
    if (isObject(last) && isObject(next) && continues(last, next)) addDelta(last, next);
    else joined.push(next);
  }
  return joined;
}

/** Adds the next piece of a message to what has come so far. */
export function addDelta(joined: JsonObject, delta: JsonObject): void {
  for (const [name, value] of Object.entries(delta)) {
    if (value === null || value === undefined || name in Object.prototype) continue;
    const before = joined[name];
    if (before === undefined) {
      joined[name] = value;
    } else if (Array.isArray(before) || Array.isArray(value)) {
      joined[name] = joinLists(asParts(before), asParts(value));
    } else if (isObject(before) && isObject(value)) {
      addDelta(before, value);
    } else if (STREAMED_TEXT.test(name)) {
      joined[name] = `${before}${value}`;
    } else if (value !== "") {
      joined[name] = value;
    }
  }
}
