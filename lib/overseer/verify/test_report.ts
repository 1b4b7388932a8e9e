// The project's `test_report`: a file, or a folder of files, that the verify command writes.
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { shellCommand } from "../../base/text/escape.ts";
import type { RunnerReport } from "../runners/results.ts";
import { lastTries, readReportFile } from "../runners/common/report_files.ts";

/** The reports of one run, and why some may be missing. */
export interface Gathered {
  reports: RunnerReport[];
  gaps: string[];
}

/** Reads the `test_report` of one run. */
export interface TestReportWatch {
  /** Shell commands to run before and after the verify command, in the same sandbox. */
  before: string[];
  afterwards: string[];
  read(exitCode: number | null): Promise<Gathered>;
}

/** The report files at `path`, by their names in it, with stamps that change when they are written. */
async function stampReports(path: string): Promise<Map<string, string>> {
  const names = await readdir(path).catch(() => undefined);
  const stamps = new Map<string, string>();
  for (const name of names?.filter((each) => /\.(xml|tap)$/i.test(each)).sort() ?? [""]) {
    const info = await stat(join(path, name)).catch(() => undefined);
    if (info?.isFile()) stamps.set(name, `${info.size} ${info.mtimeMs}`);
  }
  return stamps;
}

/** A report from an earlier run says nothing about this one. */
async function freshReports(path: string, before: Map<string, string>): Promise<RunnerReport[]> {
  const fresh = [...await stampReports(path)].filter(([name, stamp]) => before.get(name) !== stamp);
  const read = await Promise.all(fresh.map(([name]) => readReportFile(join(path, name))));
  // A folder may also hold XML of other kinds, such as a summary.
  const reports = read.filter((report) => report !== undefined);
  if (fresh.length > 0 && reports.length === 0) throw new Error("it holds no <testsuite>");
  return reports;
}

/** Call it before the run. `name` is the path as the user wrote it. */
export async function watchTestReport(
  name: string,
  { cwd, folder, isConfined }: { cwd: string; folder: string; isConfined: boolean },
): Promise<TestReportWatch> {
  const path = resolve(cwd, name);
  // A sandbox has files of its own, so they are copied out before and after the command.
  const [oldCopy, newCopy] = [join(folder, "old_report"), join(folder, "new_report")];
  const copyTo = (copy: string) => isConfined ? [shellCommand(["cp", "-RLp", path, copy])] : [];
  const stamps = isConfined ? undefined : await stampReports(path);

  async function read(exitCode: number | null): Promise<Gathered> {
    try {
      const before = stamps ?? await stampReports(oldCopy);
      const reports = await freshReports(isConfined ? newCopy : path, before);
      if (reports.length > 0) return { reports: lastTries(reports, exitCode), gaps: [] };
      return { reports, gaps: [`the verify command did not write the test_report ${name}`] };
    } catch (error) {
      const cause = messageOf(error).split("\n")[0];
      return { reports: [], gaps: [`the test_report ${name} cannot be read: ${cause}`] };
    }
  }
  return { before: copyTo(oldCopy), afterwards: copyTo(newCopy), read };
}
