import { braces } from "../../../base/formats/excerpts.ts";
import type { Runner } from "../runner.ts";
import { npmProgram } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import { named, nodeSettings } from "../common/settings.ts";
import listener from "./listener.cjs" with { type: "text" };

/** Vitest. It selects whole files. */
export const vitest: Runner = {
  name: "vitest",
  settings: [
    ...nodeSettings("vitest"),
    named(String.raw`vite\.config\.\w+`, braces(/\btest\s*:\s*\{/g)),
  ],
  staysInPackage: true,
  projectLists: /^vite(st)?\.(config|workspace)\./,
  isolatesFiles: true,
  watchesByDefault: /(^|[\s;&])vitest(?![\w.-]|[^;&]*\brun\b)/,
  reloading: (path) => ({
    head: 'import * as runner from "vitest";',
    load: `() => { runner.vi.resetModules(); return import(${path}); }`,
  }),
  detect: (project) => npmProgram(project, "vitest", "vitest run"),
  prepare: () => ({ node: listener }),
  collect: collectRecords,
};
