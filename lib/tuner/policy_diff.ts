// Patches and differences between policies, by the service's own merge rule.
import { isObject, type JsonObject, sameJson } from "../core/json.ts";
import type { DiffRow } from "./inputs.ts";

/** `object[key]`, if the object itself has it. */
export function own(object: unknown, key: string): unknown {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The value at `keys`. */
export function valueAt(object: unknown, keys: readonly string[]): unknown {
  return keys.reduce(own, object);
}

/** A policy with a patch merged in: objects merge, everything else replaces. */
export function merged(base: unknown, patch: JsonObject): JsonObject {
  const changed = Object.entries(patch).map(([key, value]) =>
    [key, isObject(value) ? merged(own(base, key), value) : value] as const
  );
  return { ...isObject(base) ? base : {}, ...Object.fromEntries(changed) };
}

/** One value of a patch or a policy, and the keys that lead to it. */
export interface Setting {
  keys: string[];
  value: unknown;
}

/** Every list and plain value in an object. */
export function leavesOf(object: JsonObject, above: string[] = []): Setting[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const keys = [...above, key];
    return isObject(value) ? leavesOf(value, keys) : [{ keys, value }];
  });
}

/** The patch that makes these settings. */
export function patchOf(settings: readonly Setting[]): JsonObject {
  const groups = new Map<string, Setting[]>();
  for (const { keys: [first = "", ...keys], value } of settings) {
    if (!groups.has(first)) groups.set(first, []);
    groups.get(first)!.push({ keys, value });
  }
  return Object.fromEntries([...groups].map(([key, inner]) => {
    const whole = inner.findLast(({ keys }) => keys.length === 0);
    return [key, whole ? whole.value : patchOf(inner)];
  }));
}

/** One row for each setting that differs. Lists are compared whole. */
export function diffOf(before: unknown, after: unknown, path = ""): DiffRow[] {
  if (sameJson(before ?? null, after ?? null)) return [];
  const sides = [before ?? {}, after ?? {}];
  const keys = sides.every(isObject) ? [...new Set(sides.flatMap(Object.keys))] : [];
  if (keys.length === 0) return [{ path, before: before ?? null, after: after ?? null }];
  return keys.flatMap((key) =>
    diffOf(own(before, key), own(after, key), path ? `${path}.${key}` : key)
  );
}

/** The first key of a dotted path. A key, such as a voice's id, may itself hold dots. */
function firstKeyOf(path: string, known: string[]): string {
  const fitting = known.filter((key) => `${path}.`.startsWith(`${key}.`));
  const [longest] = fitting.sort((a, b) => b.length - a.length);
  return longest ?? path.split(".")[0]!;
}

/** A copy of `node` with its old value at `path`. A setting that was not there is taken out. */
function restored(node: unknown, path: string, before: unknown): unknown {
  if (path === "") return before ?? undefined;
  const children = new Map(typeof node === "object" && node !== null ? Object.entries(node) : []);
  const key = firstKeyOf(path, [...children.keys()]);
  children.set(key, restored(children.get(key), path.slice(key.length + 1), before));
  const kept = [...children].filter(([, value]) => value !== undefined);
  return Array.isArray(node) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

/** The policy that a draft was made from, worked out from the service's rows to save a request. */
export function baseOf(draft: JsonObject, diff: readonly DiffRow[]): JsonObject {
  const isNew = ({ before }: DiffRow): boolean => before === null || before === undefined;
  // Rows that drop a list's item go last and backwards, so that they shift no other row's index.
  const rows = [...diff.filter((row) => !isNew(row)), ...diff.filter(isNew).reverse()];
  let base: unknown = draft;
  for (const { path, before } of rows) {
    base = restored(base, path.replace(/\[(\d+)\]/g, ".$1"), before);
  }
  return isObject(base) ? base : {};
}

/** The patch that turns `after` back into `before`, and the added settings that no patch removes. */
export function undoOf(
  before: JsonObject,
  after: JsonObject,
): { undoPatch: JsonObject; undoLeaves: string[] } {
  const undoLeaves = Object.keys(after).filter((key) => !Object.hasOwn(before, key));
  const entries = Object.entries(before).flatMap(([key, was]): [string, unknown][] => {
    const now = own(after, key);
    if (!isObject(was) || !isObject(now)) return sameJson(was, now) ? [] : [[key, was]];
    const inner = undoOf(was, now);
    undoLeaves.push(...inner.undoLeaves.map((path) => `${key}.${path}`));
    return Object.keys(inner.undoPatch).length > 0 ? [[key, inner.undoPatch]] : [];
  });
  return { undoPatch: Object.fromEntries(entries), undoLeaves };
}
