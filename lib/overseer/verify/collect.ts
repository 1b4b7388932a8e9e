// Gets the result of each test from the user's own command.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import type { Redact } from "../../base/redact.ts";
import { clip } from "../../base/text/escape.ts";
import { RUNNERS } from "../runners/list.ts";
import {
  byIdentity,
  type RunnerReport,
  type TestResult,
  type TestResults,
} from "../runners/results.ts";
import type { EndedRun, Runner } from "../runners/runner.ts";
import {
  narrowing,
  outcomeOfSelection,
  type Selection,
  type SelectionOutcome,
} from "../runners/selection.ts";
import { install, type InstallPlace, placeFor } from "./install.ts";
import { type Gathered, watchTestReport } from "./test_report.ts";

/** Where a command runs, and what is asked of it. */
export interface CollectPlace extends Omit<InstallPlace, "selection"> {
  select: Selection | undefined;
  testReport: string | undefined;
}

/** How a command ended. */
export interface Ended {
  exitCode: number | null;
  output: { text: string; isWhole: boolean };
}

/** What was collected from one run. */
export interface Collected {
  /** Null if no known runner reported. */
  tests: TestResults | null;
  selection?: SelectionOutcome;
}

/** Collects the results of one run. */
export interface Collector {
  /** The program to run, with its arguments. */
  words: string[];
  env: Env;
  collect(ended: Ended, redact: Redact): Promise<Collected>;
}

const MESSAGE_LENGTH = 400;
/** An object's address or hash, as Python, Ruby, Go and Java print it. It differs in every run. */
const ADDRESS = /(?<=\b0x)[0-9a-f]{9,16}\b|(?<=[\w;]@)[0-9a-f]{6,8}\b/g;

/** A test as it is kept: the same in every run and checkout, with no colour codes and no secrets. */
function tidy(test: TestResult, { cwd, root }: CollectPlace, redact: Redact): TestResult {
  const clean = (text: string) => redact(stripVTControlCharacters(text).replaceAll(`${root}/`, ""));
  const path = test.file?.startsWith("file:") ? fileURLToPath(test.file) : test.file;
  const file = path && (pathInside(root, resolve(cwd, path)) ?? resolve(cwd, path));
  const name = clean(test.name).replace(ADDRESS, "…") || file || test.suite || "the tests";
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

async function gather(runners: Runner[], place: InstallPlace, ended: Ended): Promise<Gathered> {
  const { exitCode, output } = ended;
  let split: string[] | undefined;
  function lines(): string[] {
    if (!output.isWhole) throw new Error("the verify command printed too much");
    return split ??= stripVTControlCharacters(output.text).split(/\r?\n/);
  }

  const run: EndedRun = { ...place, exitCode, lines };
  const { reports, gaps }: Gathered = { reports: [], gaps: [] };
  for (const runner of runners) {
    try {
      reports.push(...await runner.collect?.(placeFor(runner, run)) ?? []);
    } catch (error) {
      gaps.push(`the results of ${runner.name} cannot be read: ${messageOf(error).split("\n")[0]}`);
    }
  }
  return { reports, gaps };
}

function shellWords(command: string, before: string[], afterwards: string[]): string[] {
  if (afterwards.length === 0) return ["/bin/sh", "-c", command];
  const quietly = (steps: string[]) => steps.map((step) => `${step} 2>/dev/null`);
  const steps = [...quietly(before), '/bin/sh -c "$1"', "code=$?", ...quietly(afterwards)];
  return ["/bin/sh", "-c", [...steps, 'exit "$code"'].join("\n"), "sh", command];
}

/** Prepares to collect the results of one run of a command. */
export async function prepareRun(place: CollectPlace): Promise<Collector> {
  const { select, testReport } = place;
  // The project's own report says it all, so no runner is asked for one, or for fewer tests.
  const own = testReport ? await watchTestReport(testReport, place) : undefined;
  const runners = RUNNERS.filter((runner) => !own || !runner.collect);
  const run = { ...place, selection: select && !own ? narrowing(select) : undefined };
  const { command, env, afterwards } = await install(runners, run);

  async function collect(ended: Ended, redact: Redact): Promise<Collected> {
    const { reports, gaps } = await (own?.read(ended.exitCode) ?? gather(runners, run, ended));
    const runnersOf = (some: RunnerReport[]) => [...new Set(some.map(({ runner }) => runner))];
    const tests = reports.length + gaps.length === 0 ? null : {
      runners: runnersOf(reports),
      tests: merge(reports, (test) => tidy(test, place, redact)),
      unfinished: runnersOf(reports.filter(({ finished }) => !finished)),
      gaps: gaps.map(redact),
    };
    if (!select) return { tests };
    const selection = outcomeOfSelection(select, {
      tests,
      narrowed: run.selection !== undefined && tests !== null,
      isInFile: (test, file) => reports.some((report) => report.isInFile?.(test, file)),
    });
    return { tests, selection };
  }

  const words = shellWords(command, own?.before ?? [], [...afterwards, ...own?.afterwards ?? []]);
  return { words, env, collect };
}
