import { Buffer } from "node:buffer";
import { Comparer } from "../../lib/evidence/signals/compare.ts";
import { factsOf } from "../../lib/evidence/signals/facts.ts";

/** The signals between two versions of one file, with no git. */
export function between(path, before, after) {
  const comparer = new Comparer();
  comparer.add(...[before, after].map((text) => factsOf(path, Buffer.from(text))));
  return comparer.finish();
}
