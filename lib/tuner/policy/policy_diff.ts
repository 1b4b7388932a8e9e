// Patches and differences between policies, by the service's own merge rule.
import { groupBy } from "../../base/group.ts";
import { isObject, type JsonObject, objectOf, sameJson } from "../../base/json.ts";
import type { DiffRow } from "../ras/inputs.ts";

/** No policy is this deep. A caller's own rows may name any path, and must not exhaust the stack. */
const MAX_PATH_DEPTH = 64;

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
  return { ...objectOf(base), ...Object.fromEntries(changed) };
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
  const groups = groupBy(settings, ({ keys }) => keys[0] ?? "");
  return Object.fromEntries([...groups].map(([key, group]) => {
    const inner = group.map(({ keys, value }) => ({ keys: keys.slice(1), value }));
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

/** The rows under each of their first keys. A key, such as a voice's id, may itself hold dots. */
function rowsByKey(rows: readonly DiffRow[], known: Map<string, unknown>): Map<string, DiffRow[]> {
  const lengths = [...new Set([...known.keys()].map((key) => key.length))].sort((a, b) => b - a);
  const groups = new Map<string, DiffRow[]>();
  for (const { path, before } of rows) {
    const endsKey = (length: number): boolean =>
      (length === path.length || path[length] === ".") && known.has(path.slice(0, length));
    const longest = lengths.find(endsKey);
    const key = longest === undefined ? path.split(".", 1)[0]! : path.slice(0, longest);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push({ path: path.slice(key.length + 1), before });
  }
  return groups;
}

/** A copy of `node` with the rows' old values. A setting that was not there is taken out. */
function restored(node: unknown, rows: readonly DiffRow[], depth = 0): unknown {
  const whole = rows.find(({ path }) => path === "");
  if (whole) return whole.before ?? undefined;
  if (depth === MAX_PATH_DEPTH) return node;
  const children = new Map(typeof node === "object" && node !== null ? Object.entries(node) : []);
  for (const [key, inner] of rowsByKey(rows, children)) {
    children.set(key, restored(children.get(key), inner, depth + 1));
  }
  const kept = [...children].filter(([, value]) => value !== undefined);
  return Array.isArray(node) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

/** The policy that a draft was made from, worked out from the service's rows to save a request. */
export function baseOf(draft: JsonObject, diff: readonly DiffRow[]): JsonObject {
  const rows = diff.map(({ path, before }) => ({
    path: path.replace(/\[(\d+)\]/g, ".$1"),
    before,
  }));
  const base = restored(draft, rows);
  return objectOf(base);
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
