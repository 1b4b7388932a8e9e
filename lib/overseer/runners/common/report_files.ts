// Results from JUnit XML and TAP files. Their parsers load only when there is a file to read.
import { readFile, stat } from "node:fs/promises";
import type { RunnerReport, TestResult } from "../results.ts";
import { filesIn } from "./records.ts";
import type { Describe } from "./report_formats.ts";

const MAX_REPORT_BYTES = 64 * 1024 * 1024;

/** Reads one file. Undefined if it is XML of another kind. Throws with the cause if it cannot. */
export async function readReportFile(
  file: string,
  describe: Describe = ({ test }) => test,
): Promise<RunnerReport | undefined> {
  if ((await stat(file)).size > MAX_REPORT_BYTES) throw new Error("it is larger than 64 MiB");
  const { readReport } = await import("./report_formats.ts");
  return readReport(await readFile(file), describe);
}

/** The reports in a runner's folder. An empty file is that of a run that never ended. */
export async function collectJunit(
  runner: string,
  { folder }: { folder: string },
  describe?: Describe,
): Promise<RunnerReport[]> {
  const reports = [];
  for (const file of await filesIn(folder, ".xml")) {
    const isEmpty = (await stat(file)).size === 0;
    const report = isEmpty ? { tests: [], finished: false } : await readReportFile(file, describe);
    if (report) reports.push({ ...report, runner });
  }
  return reports;
}

/**
 * Keeps the last try of each test, where every try is a case of its own. Two tests with one name
 * look the same, so a run that failed is never left with no failure.
 */
export function lastTries(reports: RunnerReport[], exitCode: number | null): RunnerReport[] {
  const shortened = reports.map((report) => {
    const tests: TestResult[] = [];
    const failedAt = new Map<string, number>();
    for (const test of report.tests) {
      const key = [test.file, test.suite, test.name].join("\0");
      const at = (test.outcome === "skipped" ? undefined : failedAt.get(key)) ?? tests.length;
      tests[at] = test;
      if (test.outcome === "failed") failedAt.set(key, at);
      else failedAt.delete(key);
    }
    return { ...report, tests };
  });
  const hasFailure = shortened.some(({ tests }) => tests.some((t) => t.outcome === "failed"));
  return exitCode === 0 || hasFailure ? shortened : reports;
}
