import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { tomlKeys } from "../../../base/formats/excerpts.ts";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { filesOf } from "../selection.ts";
import { suggest } from "../common/detect.ts";
import { filesIn } from "../common/records.ts";
import { readReportFile } from "../common/report_files.ts";
import { named } from "../common/settings.ts";
import script from "./shim.sh" with { type: "text" };

const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;
const FILE_START = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(?:\((pass|fail|skip|todo)\)|[✓✗»✎]) (.+?)(?: \[[\d.]+m?s\])?$/;
const ERROR = /^(error|\w*Error): /;
const UNHANDLED = "# Unhandled error between tests";
const SUMMARY = /^(Ran \d+ tests?|No tests found|error: 0 test files)/m;

function prepare({ root, selection }: RunPlace): Setup {
  const files = filesOf(selection ?? {}).filter((file) => TEST_FILE.test(file));
  const values = { files: files.map((file) => join(root, file)).join("\n") };
  return { shim: { program: "bun", script, values } };
}

/** The error that was printed for each test, by file and name. The file's own has no name. */
function errorsIn(lines: string[]): Map<string, Map<string, string>> {
  const byFile = new Map<string, Map<string, string>>();
  let errors = new Map<string, string>();
  let error: string | undefined;
  let isUnhandled = false;
  for (const [at, line] of lines.entries()) {
    const file = FILE_START.exec(line)?.[1];
    if (file) byFile.set(file, errors = byFile.get(file) ?? new Map());
    isUnhandled ||= line === UNHANDLED;
    if (ERROR.test(line)) error ??= lines.slice(at, at + 4).filter(Boolean).join("\n");
    const name = error && isUnhandled ? "" : RESULT.exec(line)?.[2];
    if (name === undefined) continue;
    if (error) errors.set(name, error);
    [error, isUnhandled] = [undefined, false];
  }
  return byFile;
}

async function reportOf(log: string): Promise<RunnerReport> {
  const text = stripVTControlCharacters(await readFile(log, "utf8"));
  const cwd = (await readFile(log.replace(/log$/, "cwd"), "utf8")).trimEnd();
  const errors = errorsIn(text.split("\n"));
  const xml = log.replace(/log$/, "xml");
  const read = !existsSync(xml) ? undefined : await readReportFile(xml, ({ test, suites }) => {
    const [file = "", ...groups] = suites;
    const name = [...groups, test.name].join(GROUP_SEPARATOR);
    const message = test.outcome === "failed" ? errors.get(file)?.get(name) : undefined;
    const errored = message && !/^(error: expect|AssertionError)/.test(message) ? true : undefined;
    const { line, outcome } = test;
    return { name, file: resolve(cwd, file), line, outcome, message, errored };
  });
  const unloaded = [...errors].filter(([, own]) => own.has("")).map(([file, own]): TestResult => (
    { name: "", file: resolve(cwd, file), outcome: "failed", message: own.get(""), unloaded: true }
  ));
  return {
    runner: "bun",
    tests: [...read?.tests ?? [], ...unloaded],
    finished: SUMMARY.test(text),
  };
}

async function collect({ folder }: EndedRun): Promise<RunnerReport[]> {
  return Promise.all((await filesIn(folder, ".log")).map(reportOf));
}

/** `bun test`. It selects whole files. */
export const bun: Runner = {
  name: "bun",
  settings: [named("bunfig\\.toml", tomlKeys(/^test\b/))],
  detect: (project) => suggest(project, ["bun.lock", "bun.lockb", "bunfig.toml"], "bun test"),
  prepare,
  collect,
};
