import { readFile } from "node:fs/promises";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { suggest } from "../common/detect.ts";
import { filesIn, readPairs } from "../common/records.ts";
import { readGo } from "./output.ts";
import script from "./shim.sh" with { type: "text" };

/** The shim's pattern for every test of a package. */
const ANY = ".*";

function functionOf({ name, unloaded }: TestResult): string {
  return unloaded ? ANY : name.split(GROUP_SEPARATOR)[0]!;
}

function prepare({ selection }: RunPlace): Setup {
  const tests = (selection?.tests ?? []).filter((test) =>
    !test.file && test.suite && /^(\.\*|(Test|Example|Fuzz)[\p{L}\d_]*)$/u.test(functionOf(test))
  );
  const values = {
    files: (selection?.files ?? []).filter((file) => file.endsWith("_test.go")).join("\n"),
    packages: tests.map(({ suite }) => suite).join("\n"),
    names: tests.map(functionOf).join("\n"),
  };
  return { shim: { program: "go", script, values } };
}

async function collect({ folder }: EndedRun): Promise<RunnerReport[]> {
  const reports = [];
  for (const log of await filesIn(folder, ".log")) {
    const written = await readPairs(log.replace(/log$/, "names"));
    const isInFile = (test: TestResult, path: string) =>
      written.some(([file, suite, name]) =>
        file === path && suite === test.suite &&
        (test.unloaded || name === ANY || name === functionOf(test))
      );
    reports.push({ ...readGo(await readFile(log, "utf8")), isInFile });
  }
  return reports;
}

/** `go test`. It selects packages and test functions. */
export const go: Runner = {
  name: "go",
  projectFiles: /(^|\/)go\.(mod|sum)$/,
  testSources: "*_test.go",
  detect: (project) => suggest(project, ["go.mod"], "go test ./..."),
  prepare,
  collect,
};
