import { scanOf } from "../subject.ts";
import type { Collecting, Facts } from "./source.ts";

/** The signals that can be read from the diff. A file that could not be read is a gap. */
export async function diffSignals({ subject, verified }: Collecting): Promise<Partial<Facts>> {
  const { signals, unread } = await scanOf(subject, verified.tree);
  return { signals, gaps: unread.map(({ reason }) => reason) };
}
