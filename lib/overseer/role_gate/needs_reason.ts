// The signals of a case that its Role must clear, or else the change is sent back.
import { classOf } from "../checks/list.ts";
import type { Signal } from "../git/signal.ts";
import type { Evidence } from "../observers/evidence.ts";
import type { Review } from "../observers/reviews.ts";
import { shortIds } from "../observers/short_ids.ts";
import type { RuledSignal } from "../records/summary.ts";
import type { SignalPlace } from "./case_file.ts";

type Shown = NonNullable<Evidence["signals"]>[number];

/** The signals of a real review that only a Role's clearing could let through. */
export function needingReason(signals: readonly (Signal & Partial<RuledSignal>)[]): SignalPlace[] {
  return signals
    .filter(({ effect }) => effect === "block" || effect === "cleared")
    .filter((signal) => classOf(signal) === "needs_reason")
    .map(({ kind, path, line }) => ({ kind, path, line }));
}

/** A replay's signals, with an id on each that needed a reason when the case was made. */
export function markClearable(signals: readonly Signal[], places: readonly SignalPlace[]): Shown[] {
  const idFor = shortIds();
  return signals.map((signal) => {
    const { kind, path, line } = signal;
    const isListed = places.some((at) => at.kind === kind && at.path === path && at.line === line);
    return isListed ? { ...signal, id: idFor(kind, path, line), clearable: true } : signal;
  });
}

/** The first signal that needed a reason and got none. */
export function firstUncleared({ signals }: Evidence, { cleared = [] }: Review): Shown | undefined {
  return signals?.find(({ clearable, id }) => clearable && !cleared.some((each) => each.id === id));
}
