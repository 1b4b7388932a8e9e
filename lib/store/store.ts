import { CountersignError } from "../base/errors.ts";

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
  /** The lines of the log at `key`, newest first, read a few at a time. A Store may leave it out. */
  backwards?(key: string): AsyncIterable<string>;
  /** The sorted names directly under `folder`; `""` is the top. */
  list(folder: string): Promise<string[]>;
}

/**
 * The lines of the log at `key`, newest first.
 * A Store with no `backwards` is asked for ever longer tails, which takes more memory.
 */
export async function* linesBackwards(store: Store, key: string): AsyncGenerator<string> {
  if (store.backwards) return yield* store.backwards(key);
  let oldestGiven: string | undefined;
  let given = 0;
  for (let count = 64;; count *= 4) {
    const lines = (await store.tail(key, count)).toReversed();
    // Lines that were added meanwhile have pushed the given ones further back.
    const next = oldestGiven === undefined ? 0 : lines.indexOf(oldestGiven, given - 1) + 1;
    if (oldestGiven === undefined || next > 0) {
      yield* lines.slice(next);
      oldestGiven = lines.at(-1);
      given = lines.length;
    }
    if (lines.length < count) return;
  }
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

const TROUBLES = {
  read_only: "it is read-only",
  no_permission: "this user has no permission there",
  disk_full: "there is no room left",
  not_a_folder: "a file stands where a folder must be",
};

/** A cause that a person can fix, for a front end to put in its own words. */
export type StoreTrouble = keyof typeof TROUBLES;

/** The error of a Store at `place` that cannot be used. `cause` is in the system's own words. */
export function storeUnavailable(
  place: string,
  cause: string,
  reason?: StoreTrouble,
): CountersignError {
  const why = reason ? `${TROUBLES[reason]} (${cause})` : cause;
  const message = `cannot use the store at ${place}: ${why}`;
  const details = reason ? { place, cause, reason } : { place, cause };
  return new CountersignError("failed", "store_unavailable", message, details);
}

/** The sorted names directly under `folder`, given every key. */
export function namesUnder(folder: string, keys: Iterable<string>): string[] {
  const prefix = folder && `${checkKey(folder)}/`;
  const inside = [...keys].filter((key) => key.startsWith(prefix));
  return [...new Set(inside.map((key) => key.slice(prefix.length).split("/")[0]!))].sort();
}
