import { diffTree, readPairs } from "../changes.ts";
import { gitRecords, type Shadow } from "../shadow.ts";
import type { Signal } from "./signal.ts";

/** The signals between two trees. */
export async function findSignals(
  shadow: Shadow,
  from: string,
  to: string,
  _verify?: string,
): Promise<Signal[]> {
  const [pairs] = readPairs(await gitRecords(diffTree(from, to, "-z", "--raw"), shadow.own));
  return pairs.map(({ before, after }) => (after ?? before)!.path)
    .filter((path) => path.includes(".agents/overseers/"))
    .map((path) => ({ kind: "oversight_changed", path, line: 1, detail: "a definition changed" }));
}
