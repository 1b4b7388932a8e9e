import type { Runner } from "../runner.ts";
import { npmProgram } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import { nodeSettings } from "../common/settings.ts";
import listener from "./listener.cjs" with { type: "text" };

/** Mocha. It selects whole files. */
export const mocha: Runner = {
  name: "mocha",
  settings: nodeSettings("mocha"),
  staysInPackage: true,
  detect: (project) => npmProgram(project, "mocha", "mocha"),
  prepare: () => ({ node: listener }),
  collect: collectRecords,
};
