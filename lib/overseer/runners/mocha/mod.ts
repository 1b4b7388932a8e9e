import type { Runner } from "../runner.ts";
import { npmProgram } from "../shared/detect.ts";
import { collectRecords } from "../shared/records.ts";
import { nodeSettings } from "../shared/settings.ts";
import listener from "./listener.cjs" with { type: "text" };

/** Mocha. It selects whole files. */
export const mocha: Runner = {
  name: "mocha",
  settings: nodeSettings("mocha"),
  detect: (project) => npmProgram(project, "mocha", "mocha"),
  prepare: () => ({ node: listener }),
  collect: collectRecords,
};
