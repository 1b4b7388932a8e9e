import { scanOf } from "../subject.ts";
import type { Collecting, Gathered } from "./source.ts";

/** The signals that can be read from the diff. A file that could not be read is a gap. */
export async function diffSignals({ subject, verified }: Collecting): Promise<Partial<Gathered>> {
  const { signals, unread } = await scanOf(subject, verified.tree);
  return { signals, gaps: unread.map(({ reason }) => reason) };
}
