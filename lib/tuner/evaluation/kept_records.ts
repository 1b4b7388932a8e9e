// The records of replays and audits: a heading `ID.json`, and its parts beside it.
import { isObject, parseJson } from "../../base/json.ts";
import type * as z from "../../base/zod.ts";
import type { TunerContext } from "../policy/context.ts";

/** Undefined for a record that is absent, damaged or of another format. */
export async function readKept<T>(
  { records }: TunerContext,
  key: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const stored = parseJson(await records.read(key) ?? "");
  return isObject(stored) && stored.format === 1 ? schema.safeParse(stored).data : undefined;
}

/** Stores a record in place of any that has its key. */
export function keep({ records }: TunerContext, key: string, record: object): Promise<void> {
  return records.replace(key, JSON.stringify({ format: 1, ...record }));
}

/** The headings in a folder that can be read, newest first. */
export async function listHeadings<T extends { at: string }>(
  context: TunerContext,
  folder: string,
  schema: z.ZodType<T>,
): Promise<T[]> {
  const names = (await context.records.list(folder)).filter((name) => /^\w{8}\.json$/.test(name));
  const read = await Promise.all(
    names.map((name) => readKept(context, `${folder}/${name}`, schema)),
  );
  return read.flatMap((each) => each ? [each] : []).sort((a, b) => b.at.localeCompare(a.at));
}
