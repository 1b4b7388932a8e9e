import type { Runner } from "../runner.ts";
import { collectRecords } from "../common/records.ts";
import listener from "./listener.cjs" with { type: "text" };

/** Node's own runner. Under `node --test` it selects whole files. */
export const nodeTest: Runner = {
  name: "node:test",
  isolatesFiles: true,
  prepare: () => ({ node: listener }),
  collect: collectRecords,
};
