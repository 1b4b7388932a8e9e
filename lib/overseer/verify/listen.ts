// Gets the result of each test from a command, without changing the command.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import type { Redact } from "../../base/redact.ts";
import { clip, shellCommand } from "../../base/text/escape.ts";
import {
  byIdentity,
  type RunnerReport,
  type TestResult,
  type TestResults,
} from "../runners/results.ts";
import { CARGO_SHIM, readCargo } from "../runners/cargo.ts";
import { readDeno } from "../runners/deno.ts";
import { GO_SHIM, readGo } from "../runners/go.ts";
import { NODE_LISTENER } from "../runners/node_listener.ts";
import { PYTEST_FILES, siteCustomize } from "../runners/python_listener.ts";
import { readRecords } from "../runners/records.ts";
import { freshReports, readReportFile, stampReports } from "./test_report.ts";

/** Where a command runs. */
export interface ListenPlace {
  /** An empty scratch folder. */
  folder: string;
  cwd: string;
  /** The top of the checkout that holds `cwd`. */
  root: string;
  /** Other checkouts of the same project, whose code must not be imported in place of this one's. */
  elsewhere: readonly string[];
  env: Env;
  testReport: string | undefined;
}

/** Listens to one run. */
export interface Listener {
  /** The environment to run the command in. */
  env: Env;
  /** What was heard, given the command's output. Null if no known runner reported. */
  results(output: { text: string; isWhole: boolean }, redact: Redact): Promise<TestResults | null>;
}

const MESSAGE_LENGTH = 400;
const SHIMS = { go: GO_SHIM, cargo: CARGO_SHIM };
const PYTEST_REPORT = "pytest.xml";

function joined(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** A shim takes its own folder off the PATH, and so finds the real program. */
function shimScript(bin: string, body: string): string {
  return `#!/bin/sh
bin=${shellCommand([bin])}
results=$COUNTERSIGN_RESULTS
while :; do
  case "$PATH" in *"$bin:"*) PATH=\${PATH%%"$bin:"*}\${PATH#*"$bin:"} ;; *) break ;; esac
done${body}`;
}

/** Writes the listeners into the folder, and gives the environment that loads them. */
async function install(place: ListenPlace): Promise<Env> {
  const { folder, root, elsewhere, env } = place;
  const [bin, python] = [join(folder, "bin"), join(folder, "python")];
  const added = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "listener.cjs"))}`,
    PYTEST_ADDOPTS: shellCommand([`--junitxml=${join(folder, PYTEST_REPORT)}`]),
  };
  const files = new Map([["listener.cjs", NODE_LISTENER], ["added.json", JSON.stringify(added)]]);
  for (const [name, text] of Object.entries(PYTEST_FILES)) files.set(`python/${name}`, text);
  files.set("python/sitecustomize.py", siteCustomize(root, elsewhere));

  const searched = env.PATH?.split(delimiter) ?? [];
  const shims = Object.entries(SHIMS)
    .filter(([name]) => searched.some((place) => existsSync(join(place, name))));
  for (const [name, body] of shims) files.set(`bin/${name}`, shimScript(bin, body));

  await Promise.all([...files].map(async ([name, text]) => {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: 0o700 });
  }));
  const PYTHONPATH = joined(delimiter, python, env.PYTHONPATH);
  // The project's own report says it all, and no listener is woken.
  if (place.testReport) return { ...env, PYTHONPATH };
  return {
    ...env,
    COUNTERSIGN_RESULTS: folder,
    NODE_OPTIONS: joined(" ", env.NODE_OPTIONS, added.NODE_OPTIONS),
    PYTEST_ADDOPTS: joined(" ", added.PYTEST_ADDOPTS, env.PYTEST_ADDOPTS),
    PYTHONPATH,
    ...(shims.length > 0 && { PATH: joined(delimiter, bin, env.PATH) }),
  };
}

/** The reports that runners left in the folder, oldest first. */
async function reportsIn(folder: string): Promise<RunnerReport[]> {
  const names = (await readdir(folder)).sort((a, b) => parseInt(a) - parseInt(b) || 0);
  const reports = [];
  for (const name of names) {
    const file = join(folder, name);
    if (name.endsWith(".jsonl")) reports.push(readRecords(await readFile(file, "utf8")));
    if (name.endsWith(".go")) reports.push(readGo(await readFile(file, "utf8")));
    if (name === PYTEST_REPORT) reports.push({ ...await readReportFile(file), runner: "pytest" });
  }
  return reports;
}

/** A test as it is kept: the same in every checkout, with no colour codes and no secrets. */
function tidy(test: TestResult, { cwd, root }: ListenPlace, redact: Redact): TestResult {
  const clean = (text: string) => redact(stripVTControlCharacters(text).replaceAll(`${root}/`, ""));
  const path = test.file?.startsWith("file:") ? fileURLToPath(test.file) : test.file;
  const file = path && (pathInside(root, resolve(cwd, path)) ?? resolve(cwd, path));
  const name = clean(test.name) || file || test.suite || "the tests";
  const message = test.message && clip(clean(test.message).trim(), MESSAGE_LENGTH);
  // The round trip drops the fields that are undefined.
  return JSON.parse(JSON.stringify({ ...test, name, file, message }));
}

/** Where a command runs a test twice, as `a || a` does, the later result stands. */
function merge(reports: RunnerReport[], tidyTest: (test: TestResult) => TestResult): TestResult[] {
  const all = new Map<string, TestResult>();
  for (const report of reports) {
    for (const [key, test] of byIdentity(report.tests.map(tidyTest))) {
      if (test.outcome !== "skipped" || !all.has(key)) all.set(key, test);
    }
  }
  return [...all.values()];
}

/** Prepares to hear one run of a command. */
export async function listen(place: ListenPlace): Promise<Listener> {
  const { folder, cwd, testReport } = place;
  const reportPath = testReport && resolve(cwd, testReport);
  const stamps = reportPath ? await stampReports(reportPath) : new Map();

  async function gather(text: string): Promise<{ reports: RunnerReport[]; gaps: string[] }> {
    if (reportPath) return freshReports(reportPath, testReport, stamps);
    const lines = stripVTControlCharacters(text).split(/\r?\n/);
    const printed = [readCargo(lines), readDeno(lines)].filter((report) => report !== undefined);
    try {
      return { reports: [...await reportsIn(folder), ...printed], gaps: [] };
    } catch (error) {
      return { reports: [], gaps: [`the runner's results cannot be read: ${messageOf(error)}`] };
    }
  }

  async function results(
    output: { text: string; isWhole: boolean },
    redact: Redact,
  ): Promise<TestResults | null> {
    const { reports, gaps } = await gather(output.text);
    if (!output.isWhole && reports.some(({ runner }) => runner === "cargo" || runner === "deno")) {
      const gap = "the verify command printed too much for its tests' results to be read";
      return { runners: [], tests: [], unfinished: [], gaps: [gap] };
    }
    if (reports.length + gaps.length === 0) return null;
    const runnersOf = (some: RunnerReport[]) => [...new Set(some.map(({ runner }) => runner))];
    return {
      runners: runnersOf(reports),
      tests: merge(reports, (test) => tidy(test, place, redact)),
      unfinished: runnersOf(reports.filter(({ finished }) => !finished)),
      gaps: gaps.map(redact),
    };
  }

  return { env: await install(place), results };
}
