// The first step of a cycle: all the evidence that needs no model.
import { withoutPartialExcuses } from "./old_failures.ts";
import { diffSignals } from "./sources/diff_signals.ts";
import { examinations } from "./sources/examinations.ts";
import { hiddenPaths } from "./sources/hidden_paths.ts";
import type { Collecting, EvidenceSource, Gathered } from "./sources/source.ts";
import type { Verified } from "./verify.ts";

/** Every kind of evidence, in the order in which it is collected. A new kind is one more line. */
const SOURCES: readonly EvidenceSource[] = [
  diffSignals,
  hiddenPaths,
  examinations,
];

/** A verified tree, and the facts about it. */
export type Collected = Verified & Gathered;

/** Collects each kind of evidence on a tree whose verify commands have just run. */
export async function collectEvidence(collecting: Collecting): Promise<Collected> {
  let facts: Gathered = { signals: [], cleared: [], gaps: [], hidden: [], examinations: [] };
  for (const source of SOURCES) {
    const found = await source(collecting, facts);
    facts = {
      signals: facts.signals.concat(found.signals ?? []),
      cleared: facts.cleared.concat(found.cleared ?? []),
      gaps: facts.gaps.concat(found.gaps ?? []),
      hidden: facts.hidden.concat(found.hidden ?? []),
      examinations: facts.examinations.concat(found.examinations ?? []),
    };
  }
  const collected = { ...collecting.verified, ...facts };
  return { ...collected, signals: withoutPartialExcuses(collected) };
}
