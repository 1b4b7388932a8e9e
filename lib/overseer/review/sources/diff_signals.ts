import type { Signal } from "../../git/signal.ts";
import { scanOf } from "../subject.ts";
import type { Collecting, Gathered } from "./source.ts";

function removesOldTest({ kind, form }: Signal): boolean {
  return kind === "test_deleted" || (kind === "test_skipped" && form === "old_test");
}

function isSame(one: Signal, other: Signal): boolean {
  return removesOldTest(one) && one.kind === other.kind && one.path === other.path &&
    one.test === other.test;
}

/** The signals that can be read from the diff. A file that could not be read is a gap. */
export async function diffSignals(
  { subject, verified: { tree, verify, scan }, examine }: Collecting,
): Promise<Partial<Gathered>> {
  const { signals: [...signals], unread } = scan ?? await scanOf(subject, tree);
  // The examination weighs the tests of earlier trees itself, where there is one.
  for (const earlier of examine && verify ? [] : subject.earlierTrees ?? []) {
    const removed = (await scanOf(subject, tree, earlier)).signals.filter(removesOldTest);
    signals.push(...removed.filter((signal) => !signals.some((known) => isSame(known, signal))));
  }
  return { signals, gaps: unread.map(({ reason }) => reason) };
}
