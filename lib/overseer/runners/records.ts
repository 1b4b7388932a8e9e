// Reads what the listeners inside Node and Python wrote.
import type { RunnerReport, TestResult } from "./results.ts";

/** One line of a listener's file. The first names the runner, and the last says that it ended. */
interface ListenerRecord {
  runner?: string;
  test?: TestResult;
  finished?: true;
}

/** The report of one process. A line that a kill cut short is left out. */
export function readRecords(text: string): RunnerReport {
  const records = text.split("\n").slice(0, -1).map((line) => JSON.parse(line) as ListenerRecord);
  return {
    runner: records[0]?.runner ?? "unknown",
    tests: records.flatMap((record) => record.test ?? []),
    finished: records.some((record) => record.finished),
  };
}
