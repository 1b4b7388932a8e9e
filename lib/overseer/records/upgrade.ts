// Reads what earlier releases stored into today's form, so that no other code has to know of them.
import type { Store } from "../../store/store.ts";
import type { CycleRecord } from "./cycle.ts";
import { cycleShape, summaryShape } from "./shapes.ts";
import { numbersIn, readRecord } from "./stored.ts";
import type { Summary } from "./summary.ts";

/** The first release gave a task's signals no effect, and none of them blocked. */
function withEffects<Ruled extends Summary["signals"][number]>(signals: Ruled[]): Ruled[] {
  return signals.map((signal) => ({ ...signal, effect: signal.effect ?? "note" }));
}

/** The summary of an attempt, or with no number the one that was last written. */
export async function readSummary(store: Store, attempt?: number): Promise<Summary | undefined> {
  const key = attempt === undefined ? "summary.json" : `attempts/${attempt}/summary.json`;
  const stored = await readRecord<Summary>(store, key, summaryShape);
  return stored && { ...stored, signals: withEffects(stored.signals) };
}

/** Where a cycle's record is kept. */
export function cycleKey(attempt: number, cycle: number): string {
  return `attempts/${attempt}/cycles/${cycle}/decision.json`;
}

function upgradeCycle(stored: CycleRecord): CycleRecord {
  const added = {
    headline: stored.reason,
    profile: stored.pass?.profile ?? "",
    verify_command: stored.verify?.command ?? null,
    hidden: [],
    examinations: [],
    findings: stored.reviews.flatMap(({ findings }) => findings),
    requirements: [],
    blocking: [],
    waivers: [],
    answer: null,
  };
  return { ...added, ...stored, signals: withEffects(stored.signals) };
}

/** The cycles that an attempt has decided, oldest first. */
export async function readCycles(store: Store, attempt: number): Promise<CycleRecord[]> {
  const records = [];
  for (const cycle of await numbersIn(store, `attempts/${attempt}/cycles`)) {
    const stored = await readRecord<CycleRecord>(store, cycleKey(attempt, cycle), cycleShape);
    if (stored) records.push(upgradeCycle(stored));
  }
  return records;
}
