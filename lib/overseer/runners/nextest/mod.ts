import { existsSync } from "node:fs";
import { join } from "node:path";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { rustFailure, rustPlaceOf } from "../common/crates.ts";
import { collectJunit } from "../common/report_files.ts";
import type { JunitCase } from "../common/report_formats.ts";
import { named } from "../common/settings.ts";
import script from "./shim.sh" with { type: "text" };

const SETTINGS = ".config/nextest.toml";
/** What can stand in a filter without quotes. */
const PLAIN = /^[\p{L}\w:-]*$/u;

const pathOf = ({ name }: TestResult) => name.replaceAll(GROUP_SEPARATOR, "::");

function filterFor(file: string): string[] {
  const { testTarget, prefix } = rustPlaceOf(file) ?? {};
  if (prefix === undefined || !PLAIN.test(prefix + (testTarget ?? ""))) return [];
  return [`(${testTarget ? `binary(=${testTarget})` : "not kind(test)"} & test(/^${prefix}/))`];
}

function prepare({ cwd, selection }: RunPlace): Setup {
  const { files = [], tests = [] } = selection ?? {};
  const paths = tests.filter(({ file }) => !file).map(pathOf).filter((path) => PLAIN.test(path));
  const filters = [...files.flatMap(filterFor), ...paths.map((path) => `test(=${path})`)];
  return {
    shim: { program: "cargo-nextest", script, values: { filter: filters.join(" | ") || "none()" } },
    // The project's settings may name a report of their own.
    reports: existsSync(join(cwd, SETTINGS)) ? ["*/nextest/*/*.xml"] : [],
  };
}

function describe({ test, details }: JunitCase): TestResult {
  const failure = test.outcome === "failed" && rustFailure(details.split("\n"));
  return { ...test, name: test.name.replaceAll("::", GROUP_SEPARATOR), ...failure };
}

/** A suite is `package`, `package::bin/NAME`, or `package::NAME` for an integration test. */
function isInFile(test: TestResult, file: string): boolean {
  const place = rustPlaceOf(file);
  const testTarget = /^[\w-]+::([\w-]+)$/.exec(test.suite ?? "")?.[1];
  return Boolean(place && place.testTarget === testTarget && pathOf(test).startsWith(place.prefix));
}

async function collect(run: EndedRun): Promise<RunnerReport[]> {
  const reports = await collectJunit("nextest", run, describe);
  const suites = new Set(reports.flatMap(({ tests }) => tests.map(({ suite }) => suite)));
  const isOwn = (test: TestResult, file: string) => suites.has(test.suite) && isInFile(test, file);
  return reports.map((report) => ({ ...report, isInFile: isOwn }));
}

/** cargo-nextest. It selects test programs, modules and tests, and does not report ignored ones. */
export const nextest: Runner = {
  name: "nextest",
  programs: ["cargo", "cargo-nextest"],
  settings: [named(String.raw`\.config/nextest\.toml`)],
  detect: (project) =>
    project.has(SETTINGS)
      ? [
        { command: "cargo nextest run", from: SETTINGS, needs: ["cargo", "cargo-nextest"] },
        { command: "cargo test", from: "Cargo.toml" },
      ]
      : [],
  prepare,
  collect,
};
