// Reads what a runner's listeners left in its folder.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { RunnerReport, TestResult } from "../results.ts";

/** One line of a listener's file. The first names the runner, and the last says that it ended. */
interface ListenerRecord {
  runner?: string;
  test?: TestResult;
  finished?: true;
}

/** The files with this ending in a runner's folder. Their names start with the time. */
export async function filesIn(folder: string, ending: string): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(ending));
  return names.sort((a, b) => parseInt(a) - parseInt(b) || 0).map((name) => join(folder, name));
}

/** The report of one process. A line that a kill cut short is left out. */
function readRecords(text: string): RunnerReport {
  const records = text.split("\n").slice(0, -1).map((line) => JSON.parse(line) as ListenerRecord);
  return {
    runner: records[0]?.runner ?? "unknown",
    tests: records.flatMap((record) => record.test ?? []),
    finished: records.some((record) => record.finished),
  };
}

/** The `collect` of a runner whose listener writes one JSON record on each line. */
export async function collectRecords({ folder }: { folder: string }): Promise<RunnerReport[]> {
  const reports = [];
  for (const file of await filesIn(folder, ".jsonl")) {
    reports.push(readRecords(await readFile(file, "utf8")));
  }
  return reports;
}

/** The pairs of a file that a shim wrote, one on each line with a tab between. */
export async function readPairs(file: string): Promise<string[][]> {
  const text = await readFile(file, "utf8").catch(() => "");
  return text.split("\n").filter(Boolean).map((line) => line.split("\t"));
}
