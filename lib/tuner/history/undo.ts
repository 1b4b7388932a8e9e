// Takes one write back out of a policy that has moved on since. Everything here is pure.
import { canonicalJson, isObject, sameJson } from "../../base/json.ts";
import type { HistoryEntry } from "../ras/outputs.ts";
import { leavesOf, own, patchOf, type Setting, valueAt } from "../policy/policy_diff.ts";

/** A write's undo, set against the policy as it is now. */
export interface PresentUndo {
  /** What can go back without touching any later change. */
  safe: Setting[];
  /** The old values of settings that were changed again later, so that going back loses that. */
  contested: Setting[];
}

/** A setting that a write changed. `written` is undefined if no record says, as after a lost answer. */
interface Edit {
  keys: string[];
  path: string;
  before: unknown;
  written: unknown;
}

/** Stands for the value of a setting whose newest write may or may not have happened. */
const IN_DOUBT = { inDoubt: true };

function editsOf({ diff = [], patch, undoPatch = {} }: HistoryEntry): Edit[] {
  const rows = new Map(diff.map((row) => [row.path, row]));
  return leavesOf(undoPatch).map(({ keys, value: before }) => {
    const path = keys.join(".");
    // The service's own row counts before the patch.
    const written = rows.has(path) ? rows.get(path)!.after : valueAt(patch, keys);
    return { keys, path, before, written };
  });
}

/** What an item of a list goes by. A hard rule is still the same one if its id or its text is. */
function namesOf(item: unknown): string[] {
  const names = ["id", "rule"].filter((key) => own(item, key) !== undefined);
  return names.length > 0
    ? names.map((key) => canonicalJson([key, own(item, key)]))
    : [canonicalJson(item)];
}

function missingFrom(others: unknown[], items: unknown[]): unknown[] {
  const known = new Set(others.map(canonicalJson));
  return items.filter((item) => !known.has(canonicalJson(item)));
}

/** The items that one list has and the other lacks. */
function differingItems(a: unknown[], b: unknown[]): unknown[] {
  return [...missingFrom(a, b), ...missingFrom(b, a)];
}

/** `present`, with the items that go by these names as they were `before`. */
function withItemsRestored(before: unknown[], present: unknown[], names: Set<string>): unknown[] {
  const isNamed = (item: unknown): boolean => namesOf(item).some((name) => names.has(name));
  const stale = new Set(missingFrom(before, present).filter(isNamed));
  const lost = new Set(missingFrom(present, before).filter(isNamed));
  const restored = present.filter((item) => !stale.has(item));
  for (const [at, item] of before.entries()) if (lost.has(item)) restored.splice(at, 0, item);
  return restored;
}

/** What an edit touched: the whole setting, or some items of its list. */
function touchesOf({ path, before, written }: Edit): string[] {
  if (!Array.isArray(before) || !Array.isArray(written)) return [path];
  return differingItems(before, written).flatMap(namesOf).map((name) => `${path} ${name}`);
}

/** What came after a write, gathered while the history is read newest first. */
export class LaterWrites {
  readonly #values = new Map<string, unknown>();
  /** How many later writes changed each setting or item. A write and its undo count as none. */
  readonly #touches = new Map<string, number>();
  /** What each later undo touched, by the id of the write that it took back. */
  readonly #undos = new Map<string, string[]>();

  /** Takes in the next older entry. */
  note(entry: HistoryEntry): void {
    if (entry.kind !== "write") return;
    const isSaved = entry.outcome === "saved";
    const edits = editsOf(entry);
    for (const { path, written } of edits) {
      if (!this.#values.has(path)) this.#values.set(path, isSaved ? written : IN_DOUBT);
    }
    const ofItsUndo = this.#undos.get(entry.id);
    const touches = ofItsUndo ?? edits.flatMap(touchesOf);
    for (const each of touches) {
      this.#touches.set(each, (this.#touches.get(each) ?? 0) + (ofItsUndo ? -1 : 1));
    }
    if (!ofItsUndo && entry.undoes && isSaved) this.#undos.set(entry.undoes, touches);
  }

  /** Sets a write's undo against the later writes, and the present value of each setting. */
  undoOf(
    entry: HistoryEntry,
    presentAt: (keys: string[], written: unknown) => unknown,
  ): PresentUndo {
    const undo: PresentUndo = { safe: [], contested: [] };
    const ofItsUndo = new Set(this.#undos.get(entry.id));
    const isTouched = (what: string): boolean =>
      (this.#touches.get(what) ?? 0) > (ofItsUndo.has(what) ? 1 : 0);
    for (const { keys, path, before, written } of editsOf(entry)) {
      const present = presentAt(keys, written) ?? null;
      if (written === undefined || sameJson(present, before)) {
        undo.safe.push({ keys, value: before });
      } else if (Array.isArray(before) && Array.isArray(written) && Array.isArray(present)) {
        // The policy may also have been edited elsewhere, with no entry in this history.
        const movedSince = new Set(missingFrom([...before, ...written], present).flatMap(namesOf));
        const items = differingItems(before, written).map(namesOf);
        const isContested = (name: string): boolean =>
          isTouched(path) || isTouched(`${path} ${name}`) || movedSince.has(name);
        const contested = new Set(items.filter((names) => names.some(isContested)).flat());
        const free = items.filter((names) => !names.some((name) => contested.has(name)));
        const restoring = (some: string[][]): Setting => ({
          keys,
          value: withItemsRestored(before, present, new Set(some.flat())),
        });
        if (contested.size === 0 && sameJson(present, written)) {
          undo.safe.push({ keys, value: before });
        } else if (contested.size === 0 || free.length > 0) undo.safe.push(restoring(free));
        if (contested.size > 0) undo.contested.push(restoring(items));
      } else {
        const isFree = sameJson(present, written) && !isTouched(path);
        undo[isFree ? "safe" : "contested"].push({ keys, value: before });
      }
    }
    return undo;
  }

  /** The entry with an `undoPatch` that keeps later items of lists and names what else it takes. */
  withPresentUndo(entry: HistoryEntry): HistoryEntry {
    if (!isObject(entry.undoPatch) || this.#values.size === 0) return entry;
    const { safe, contested } = this.undoOf(
      entry,
      (keys, written) => this.#values.get(keys.join(".")) ?? written,
    );
    const present = { ...entry, undoPatch: patchOf([...safe, ...contested]) };
    const edits = editsOf(entry);
    const isBack = edits.length > 0 &&
      edits.every(({ path, before }) => sameJson(this.#values.get(path), before));
    if (isBack || this.#undos.has(entry.id)) present.undone = true;
    if (contested.length > 0) present.undoTakes = contested.map(({ keys }) => keys.join("."));
    return present;
  }
}
