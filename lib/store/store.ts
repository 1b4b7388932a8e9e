import { CountersignError } from "../core/errors.ts";

/**
 * Where records are kept. A key is a path of plain names joined by `/`, and holds either a text or
 * a log, never both. A Store that cannot do what is asked throws `store_unavailable`; it never
 * answers "absent" instead.
 */
export interface Store {
  /** The text at `key`, or undefined when there is none. */
  read(key: string): Promise<string | undefined>;
  /** Sets the text at `key`. A reader sees the old text or the new one, never a part. */
  replace(key: string, text: string): Promise<void>;
  /** Removes the text at `key` and returns it. Of any number of racing processes, one gets it. */
  take(key: string): Promise<string | undefined>;
  /** Adds one line, which holds no line break, to the log at `key`. */
  append(key: string, line: string): Promise<void>;
  /** The last `count` (at least 1) lines of the log at `key`, oldest first. Earlier lines are not read. */
  tail(key: string, count: number): Promise<string[]>;
  /** The sorted names directly under `folder`; `""` is the top. */
  list(folder: string): Promise<string[]>;
}

/** Whether `name` may be one part of a key. */
export function isName(name: string): boolean {
  return /^[\w-][\w.-]*$/.test(name);
}

/** Returns `key`, or throws if it could name something outside a Store. */
export function checkKey(key: string): string {
  if (key.split("/").every(isName)) return key;
  throw new TypeError(`${JSON.stringify(key)} is not a Store key`);
}

/** The error of a Store at `place` that cannot be used. */
export function storeUnavailable(place: string, cause: string): CountersignError {
  const message = `cannot use the store at ${place}: ${cause}`;
  return new CountersignError("failed", "store_unavailable", message, { place, cause });
}

/** The sorted names directly under `folder`, given every key. */
export function namesUnder(folder: string, keys: Iterable<string>): string[] {
  const prefix = folder && `${checkKey(folder)}/`;
  const inside = [...keys].filter((key) => key.startsWith(prefix));
  return [...new Set(inside.map((key) => key.slice(prefix.length).split("/")[0]!))].sort();
}
