// What the JVM's build tools share: tests are classes, and results are files in the build folder.
import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { RunnerReport, TestResult } from "../results.ts";
import type { RunPlace } from "../runner.ts";
import type { Selection } from "../selection.ts";

const SOURCE = /\.(java|kt|groovy|scala)$/;
const CLASS_NAME = /^\p{Lu}[\p{L}\d_]*$/u;

/** Whether a run may start a build tool. Looking for its reports takes time in a large project. */
export function mayBuild({ command, cwd }: RunPlace, program: RegExp, files: string[]): boolean {
  if (program.test(command)) return true;
  const inner = existsSync(cwd) ? readdirSync(cwd, { withFileTypes: true }) : [];
  const folders = ["", ...inner.filter((entry) => entry.isDirectory()).map(({ name }) => name)];
  return folders.some((folder) => files.some((file) => existsSync(join(cwd, folder, file))));
}

/** `shop.RatesTest$Nested` is written in `shop/RatesTest`. */
function pathOf(suite = ""): string {
  return suite.split("$")[0]!.replaceAll(".", "/");
}

/** The simple names of the selected classes. */
export function classesOf({ files = [], tests = [] }: Selection): string[] {
  const paths = [
    ...files.filter((file) => SOURCE.test(file)).map((file) => file.replace(SOURCE, "")),
    ...tests.filter(({ file }) => !file).map(({ suite }) => pathOf(suite)),
  ];
  return [...new Set(paths.map((path) => posix.basename(path)))].filter((name) =>
    CLASS_NAME.test(name)
  );
}

function isInFile({ suite }: TestResult, file: string): boolean {
  // Only Java must keep a class in the folder of its package.
  const path = file.endsWith(".java") ? pathOf(suite) : posix.basename(pathOf(suite));
  return SOURCE.test(file) && `/${file.replace(SOURCE, "")}`.endsWith(`/${path}`);
}

/** What a build printed about a run whose report files say too little. */
export interface BuildSigns {
  /** Fits the line that says that code could not be compiled. */
  notCompiled: RegExp;
  /** Fits the line that says that the tests' process died. */
  crashed: RegExp;
}

/** One report for a whole build, from its report files and its output. */
export function buildReport(
  runner: string,
  files: RunnerReport[],
  lines: readonly string[],
  { notCompiled, crashed }: BuildSigns,
): RunnerReport {
  const tests = files.flatMap((report) => report.tests);
  if (lines.some((line) => notCompiled.test(line))) {
    const message = lines.find((line) => /\.(java|kt|groovy|scala):\S*\d/.test(line));
    tests.push({ name: "", outcome: "failed", message, unloaded: true });
  }
  return { runner, tests, finished: !lines.some((line) => crashed.test(line)), isInFile };
}
