import type { Runner } from "../runner.ts";
import { npmProgram } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import { nodeSettings } from "../common/settings.ts";
import listener from "./listener.cjs" with { type: "text" };

/** Jest. It selects whole files. */
export const jest: Runner = {
  name: "jest",
  programs: ["jest", "react-scripts"],
  settings: nodeSettings("jest"),
  staysInPackage: true,
  projectLists: /^jest\.(config|workspace)\./,
  isolatesFiles: true,
  watchesByDefault: /\b(react-scripts|craco|react-app-rewired) test\b/,
  reloading: (path) => ({
    head: 'const runner = require("@jest/globals");',
    load: `() => { runner.jest.resetModules(); require(${path}); }`,
  }),
  detect: (project) => npmProgram(project, "jest", "jest"),
  prepare: () => ({ node: listener }),
  collect: collectRecords,
};
