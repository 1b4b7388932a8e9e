import { linesWith } from "../../../base/formats/excerpts.ts";
import type { RunnerReport, TestResult } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { filesIn, readPairs } from "../common/records.ts";
import { collectJunit } from "../common/report_files.ts";
import type { JunitCase } from "../common/report_formats.ts";
import { named } from "../common/settings.ts";
import script from "./shim.sh" with { type: "text" };

const SUITE = "ctest";
const COMMAND = "cmake -B build && cmake --build build && ctest --test-dir build";

function prepare({ selection }: RunPlace): Setup {
  const tests = selection?.tests.filter(({ suite }) => suite === SUITE) ?? [];
  const names = tests.map(({ name }) => name).join("\n");
  const values = { files: selection?.files.join("\n") ?? "", names };
  return { shim: { program: "ctest", script, values } };
}

/** Only what a test printed says why it failed. */
function describe({ test, printed }: JunitCase): TestResult {
  const message = test.outcome === "failed" ? printed.trim() || test.message : undefined;
  return { ...test, suite: SUITE, message };
}

async function collect(run: EndedRun): Promise<RunnerReport[]> {
  const pairs = (await Promise.all((await filesIn(run.folder, ".names")).map(readPairs))).flat();
  const isInFile = (test: TestResult, path: string) =>
    test.suite === SUITE && pairs.some(([file, name]) => file === path && name === test.name);
  return (await collectJunit("ctest", run, describe)).map((report) => ({ ...report, isInFile }));
}

/** CTest 3.21 and later. It selects tests by name. */
export const ctest: Runner = {
  name: "ctest",
  settings: [named("CMakeLists\\.txt", linesWith(/\b(DISABLED|WILL_FAIL|SKIP_RE\w+)\b/))],
  detect: (project) =>
    /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\b)/im.test(project.text("CMakeLists.txt"))
      ? [{ command: `${COMMAND} --output-on-failure`, from: "CMakeLists.txt" }]
      : [],
  prepare,
  collect,
};
