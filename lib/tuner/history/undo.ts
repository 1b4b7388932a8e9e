// Takes one write back out of a policy that has moved on since. Everything here is pure.
import { canonicalJson, isObject, type JsonObject, sameJson } from "../../base/json.ts";
import type { HistoryEntry } from "../ras/outputs.ts";
import { leavesOf, patchOf, type Setting, valueAt } from "../policy/policy_diff.ts";

/** A write's undo, set against the policy as it is now. */
export interface PresentUndo {
  /** What can go back without touching any later change. */
  safe: Setting[];
  /** The old values of settings that were changed again later, so that going back loses that. */
  contested: Setting[];
}

/** The list without the items that a write added, and with those that it removed. */
function listUndone(before: unknown[], after: unknown[], present: unknown[]): unknown[] {
  const setOf = (items: unknown[]): Set<string> => new Set(items.map(canonicalJson));
  const wasThere = setOf(before);
  const wasWritten = setOf(after);
  const isThere = setOf(present);
  const undone = present.filter((item) => {
    const key = canonicalJson(item);
    return wasThere.has(key) || !wasWritten.has(key);
  });
  for (const [at, item] of before.entries()) {
    const key = canonicalJson(item);
    if (!wasWritten.has(key) && !isThere.has(key)) undone.splice(at, 0, item);
  }
  return undone;
}

/** Looks up the values that a write gave. The service's own row counts before the patch. */
function writtenBy({ diff = [], patch }: HistoryEntry): (keys: string[]) => unknown {
  const rows = new Map(diff.map((row) => [row.path, row]));
  return (keys) => {
    const row = rows.get(keys.join("."));
    return row ? row.after : valueAt(patch, keys);
  };
}

/** Sets a write's undo against the present value of each setting. */
export function undoAgainst(
  entry: HistoryEntry,
  presentAt: (keys: string[], written: unknown) => unknown,
): PresentUndo {
  const undo: PresentUndo = { safe: [], contested: [] };
  const writtenAt = writtenBy(entry);
  for (const { keys, value: before } of leavesOf(entry.undoPatch ?? {})) {
    const written = writtenAt(keys);
    const present = presentAt(keys, written) ?? null;
    // With no record of what was written, as after a lost answer, nothing later can be told apart.
    const untouched = written === undefined || sameJson(present, written);
    if (untouched || sameJson(present, before)) {
      undo.safe.push({ keys, value: before });
    } else if (Array.isArray(before) && Array.isArray(written) && Array.isArray(present)) {
      undo.safe.push({ keys, value: listUndone(before, written, present) });
    } else {
      undo.contested.push({ keys, value: before });
    }
  }
  return undo;
}

/** Stands for the value of a setting whose newest write may or may not have happened. */
const IN_DOUBT = { inDoubt: true };

/** What the history knows of the present policy, gathered while it is read newest first. */
export class LaterWrites {
  readonly #values = new Map<string, unknown>();

  /** Takes in the next older entry. */
  note(entry: HistoryEntry): void {
    if (entry.kind !== "write") return;
    const writtenAt = writtenBy(entry);
    for (const { keys } of leavesOf(entry.undoPatch ?? {})) {
      const path = keys.join(".");
      if (this.#values.has(path)) continue;
      this.#values.set(path, entry.outcome === "saved" ? writtenAt(keys) : IN_DOUBT);
    }
  }

  /** The entry with an `undoPatch` that keeps later items of lists and names what else it takes. */
  withPresentUndo(entry: HistoryEntry): HistoryEntry {
    if (!isObject(entry.undoPatch) || this.#values.size === 0) return entry;
    const { safe, contested } = undoAgainst(
      entry,
      (keys, written) => this.#values.get(keys.join(".")) ?? written,
    );
    const undoPatch: JsonObject = patchOf([...safe, ...contested]);
    if (contested.length === 0) return { ...entry, undoPatch };
    return { ...entry, undoPatch, undoTakes: contested.map(({ keys }) => keys.join(".")) };
  }
}
