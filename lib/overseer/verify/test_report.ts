// The project's `test_report`: a file, or a folder of files, that the verify command writes.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { RunnerReport } from "../runners/results.ts";

const MAX_REPORT_BYTES = 64 * 1024 * 1024;

/** The report files at `path`, each with a stamp that changes whenever it is written. */
export async function stampReports(path: string): Promise<Map<string, string>> {
  const names = await readdir(path).catch(() => undefined);
  const files = names?.filter((name) => /\.(xml|tap)$/i.test(name)).map((name) => join(path, name));
  const stamps = new Map<string, string>();
  for (const file of files?.sort() ?? [path]) {
    const info = await stat(file).catch(() => undefined);
    if (info?.isFile()) stamps.set(file, `${info.ino} ${info.size} ${info.mtimeMs}`);
  }
  return stamps;
}

/** Reads one report file. Throws with the cause if it cannot. */
export async function readReportFile(file: string): Promise<RunnerReport> {
  if ((await stat(file)).size > MAX_REPORT_BYTES) throw new Error("it is larger than 64 MiB");
  const { readReport } = await import("../runners/report_file.ts");
  return readReport(await readFile(file));
}

/**
 * The reports that were written since `before` was stamped. One from an earlier run says nothing
 * about this one. `name` is the path as the user wrote it.
 */
export async function freshReports(
  path: string,
  name: string,
  before: Map<string, string>,
): Promise<{ reports: RunnerReport[]; gaps: string[] }> {
  const fresh = [...await stampReports(path)].filter(([file, stamp]) => before.get(file) !== stamp);
  if (fresh.length === 0) {
    return { reports: [], gaps: [`the verify command did not write the test_report ${name}`] };
  }
  try {
    return { reports: await Promise.all(fresh.map(([file]) => readReportFile(file))), gaps: [] };
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    return { reports: [], gaps: [`the test_report ${name} cannot be read: ${cause}`] };
  }
}
