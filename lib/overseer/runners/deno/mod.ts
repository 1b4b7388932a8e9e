import { existsSync } from "node:fs";
import { join } from "node:path";
import { jsonKeys } from "../../../base/formats/excerpts.ts";
import type { RunnerReport } from "../results.ts";
import type { EndedRun, ProjectFolder, Runner, RunPlace, Setup, Suggestion } from "../runner.ts";
import { filesOf } from "../selection.ts";
import { readPairs } from "../common/records.ts";
import { named } from "../common/settings.ts";
import { readDeno } from "./output.ts";
import select from "./select.cjs" with { type: "text" };
import script from "./shim.sh" with { type: "text" };

const SETTINGS = ["deno.json", "deno.jsonc"];

function detect(project: ProjectFolder): Suggestion[] {
  return SETTINGS.filter(project.has).map((from) => {
    const task = /"test"\s*:\s*("|\{[^}]*"command"\s*:\s*")(.*)/.exec(project.text(from))?.[2];
    const isUsable = task !== undefined && !project.watches(task.split(/(?<!\\)"/)[0]!);
    return { command: isUsable ? "deno task test" : "deno test", from };
  });
}

function prepare({ folder, root, selection }: RunPlace): Setup {
  const shim = { program: "deno", script };
  if (!selection) return { shim };
  const files = filesOf(selection).map((file) => join(root, file));
  const name = "node_modules/select.cjs";
  return {
    shim,
    files: { [name]: `${select}\nmodule.exports(${JSON.stringify({ root, files })});\n` },
    options: { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, name))}` },
  };
}

async function collect(run: EndedRun): Promise<RunnerReport[]> {
  const { folder, cwd, command, selection, lines } = run;
  const ranIn = new Set((await readPairs(join(folder, "ran"))).flat());
  // Another runner's test may print what looks like Deno's output.
  const mayHaveRun = ranIn.size > 0 || /\bdeno\b/.test(command) ||
    SETTINGS.some((name) => existsSync(join(cwd, name)));
  const report = mayHaveRun && readDeno(lines());
  // With "--parallel", a run that the selection left no test prints next to nothing.
  if (!report) {
    return mayHaveRun && selection ? [{ runner: "deno", tests: [], finished: true }] : [];
  }

  // It prints paths from the folder that it ran in.
  const [base = cwd] = ranIn.size === 1 ? ranIn : [];
  for (const test of report.tests) {
    if (test.file?.startsWith(".")) test.file = join(base, test.file);
  }
  return [report];
}

/** `deno test`. It selects whole files: the others are loaded, and register no test. */
export const deno: Runner = {
  name: "deno",
  projectFiles: /(^|\/)deno\.jsonc?$/,
  settings: [named("deno\\.jsonc?", jsonKeys(["test"]))],
  testScript: [named("deno\\.jsonc?", jsonKeys(["tasks", "test"]))],
  isolatesFiles: true,
  detect,
  prepare,
  collect,
};
