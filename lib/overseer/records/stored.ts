// Writes records with their format's version, and reads back only those that hold their shape.
import { CountersignError } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { Store } from "../../store/store.ts";
import type { Shape } from "./shapes.ts";

const FORMAT = 1;

/** A record as JSON that people can read, with its format's version. */
export function recordText(record: object): string {
  return `${JSON.stringify({ schema_version: FORMAT, ...record }, null, 2)}\n`;
}

/** Tells whether a value is a record of this format, and of this shape if one is given. */
function recordTest(shape: Shape | undefined): (value: unknown) => boolean {
  const schema = shape?.();
  return (value) =>
    isObject(value) && value.schema_version === FORMAT &&
    (schema?.safeParse(value).success ?? true);
}

/** The record at `key`, if there is one. Throws `unknown_format` if this release cannot read it. */
export async function readRecord<Stored>(
  store: Store,
  key: string,
  shape?: Shape,
): Promise<Stored | undefined> {
  const text = await store.read(key);
  if (text === undefined) return undefined;
  const record = parseJson(text);
  if (recordTest(shape)(record)) return record as Stored;
  const message = `${key} is damaged, or was written by a later release of Countersign`;
  throw new CountersignError("failed", "unknown_format", message, { key });
}

/** The last `count` lines of a log, oldest first. One that this release cannot read is null. */
export async function readLines<Stored>(
  store: Store,
  key: string,
  shape?: Shape,
  count = 100_000,
): Promise<(Stored | null)[]> {
  const lines = await store.tail(key, count);
  if (lines.length === 0) return [];
  const isRecord = recordTest(shape);
  return lines.map(parseJson).map((value) => isRecord(value) ? value as Stored : null);
}

/** The last `count` records in a log, oldest first. A line that a crash tore is passed over. */
export async function readLog<Stored>(
  store: Store,
  key: string,
  shape?: Shape,
  count?: number,
): Promise<Stored[]> {
  const lines = await readLines<Stored>(store, key, shape, count);
  return lines.filter((line) => line !== null);
}

/** Adds a record to a log, with its format's version. */
export function appendLog(store: Store, key: string, record: object): Promise<void> {
  return store.append(key, JSON.stringify({ schema_version: FORMAT, ...record }));
}

/** The numbers of the attempts or the cycles under `folder`, from low to high. */
export async function numbersIn(store: Store, folder: string): Promise<number[]> {
  const names = await store.list(folder);
  return names.map(Number).filter(Number.isInteger).sort((a, b) => a - b);
}
