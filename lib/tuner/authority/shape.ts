// Checks of JSON whose complaints are in the operator's language and name a dotted path.
import { clip, oneLine } from "../../base/text/escape.ts";
import { isObject, objectOf } from "../../base/json.ts";
import { suggest } from "../../base/user_files/problems.ts";
import { Rejection } from "./rejection.ts";
import type { Text } from "../locales/authority_words.ts";

const SHOWN_COMPLAINTS = 8;

type Complaint = (text: Text) => string;

/** Returns the value as it is kept. The result means nothing once `complain` was called. */
export type Shape<T> = (value: unknown, path: string, complain: (what: Complaint) => void) => T;

/** The type that a shape lets through. */
export type Shaped<S> = S extends Shape<infer T> ? T : never;

function inside(path: string, key: string | number): string {
  const name = clip(oneLine(String(key)), 60);
  return path ? `${path}.${name}` : name;
}

function simple<T>(
  fits: (value: unknown) => boolean,
  say: (t: Text, path: string) => string,
): Shape<T> {
  return (value, path, complain) => {
    if (!fits(value)) complain((t) => value === undefined ? t.missing(path) : say(t, path));
    return value as T;
  };
}

/** Any text, kept exactly. */
export const anyText: Shape<string> = simple((v) => typeof v === "string", (t, p) => t.notText(p));

/** True or false. */
export const flag: Shape<boolean> = simple((v) => typeof v === "boolean", (t, p) => t.notFlag(p));

/** Any object. */
export const anyGroup: Shape<Record<string, unknown>> = simple(isObject, (t, p) => t.notGroup(p));

/** Text that is not blank. */
export const filledText: Shape<string> = (value, path, complain) => {
  if (typeof value === "string" && !value.trim()) complain((t) => t.blank(path));
  return anyText(value, path, complain);
};

/** One of these words. */
export function oneOf<const Word extends string>(...words: Word[]): Shape<Word> {
  return simple((v) => words.includes(v as Word), (t, path) => t.notChoice(path, t.list(words)));
}

/** A whole number from 0 to `max`. */
export function count(max: number): Shape<number> {
  return simple(
    (v) => Number.isInteger(v) && (v as number) >= 0 && (v as number) <= max,
    (t, path) => t.notCount(path, max),
  );
}

/** A value that may be left out. */
export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value, path, complain) => value === undefined ? undefined : shape(value, path, complain);
}

/** A value that is `fallback` when left out. */
export function orElse<T>(shape: Shape<T>, fallback: unknown): Shape<T> {
  return (value, path, complain) => shape(value === undefined ? fallback : value, path, complain);
}

/** A list. */
export function listOf<T>(item: Shape<T>, { filled = false, max = Infinity } = {}): Shape<T[]> {
  return (value, path, complain) => {
    simple(Array.isArray, (t) => t.notList(path))(value, path, complain);
    if (!Array.isArray(value)) return [];
    if (filled && value.length === 0) complain((t) => t.blank(path));
    if (value.length > max) complain((t) => t.tooMany(path, max));
    return value.map((inner, index) => item(inner, inside(path, index), complain));
  };
}

/** An object whose keys the user chooses. They hold no dot, so that a dotted path is unambiguous. */
export function mapOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  return (value, path, complain) => {
    anyGroup(value, path, complain);
    const entries = Object.entries(objectOf(value)).map(([key, inner]) => {
      if (!/^[\p{L}\d][\p{L}\d_-]*$/u.test(key)) complain((t) => t.badName(inside(path, key)));
      return [key, item(inner, inside(path, key), complain)];
    });
    return Object.fromEntries(entries);
  };
}

/** An object with these members. Others are complained of, or, if it is `open`, ignored. */
export function group<Members extends Record<string, Shape<unknown>>>(
  members: Members,
  { open = false } = {},
): Shape<{ [Key in keyof Members]: Shaped<Members[Key]> }> {
  const known = Object.keys(members);
  return (value, path, complain) => {
    anyGroup(value, path, complain);
    if (!isObject(value)) return value as never;
    for (const key of open ? [] : Object.keys(value).filter((key) => !known.includes(key))) {
      complain((t) => {
        const near = /"(.+)"/.exec(suggest(key, known))?.[1];
        return t.unknown(inside(path, key), near && inside(path, near));
      });
    }
    const entries = known.map((
      key,
    ) => [key, members[key]!(value[key], inside(path, key), complain)]);
    return Object.fromEntries(entries);
  };
}

/** `value` as `shape` keeps it. Throws a 400 that lists what is wrong. */
export function checked<T>(shape: Shape<T>, value: unknown): T {
  const complaints: Complaint[] = [];
  const result = shape(value, "", (complaint) => complaints.push(complaint));
  if (complaints.length === 0) return result;
  const hidden = complaints.length - SHOWN_COMPLAINTS;
  throw new Rejection(400, (t) =>
    t.sentences([
      ...complaints.slice(0, SHOWN_COMPLAINTS).map((complaint) => complaint(t)),
      ...hidden > 0 ? [t.more(hidden)] : [],
    ]));
}
