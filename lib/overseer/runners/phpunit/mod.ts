import { delimiter, join, posix } from "node:path";
import { jsonKeys, xmlKeys } from "../../../base/formats/excerpts.ts";
import { GROUP_SEPARATOR, type TestResult } from "../results.ts";
import type { ProjectFolder, Runner, RunPlace, Setup, Suggestion } from "../runner.ts";
import { filesOf } from "../selection.ts";
import { memberOf, suggest } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import { collectJunit } from "../common/report_files.ts";
import type { JunitCase } from "../common/report_formats.ts";
import { named } from "../common/settings.ts";
import listener from "./listener.php" with { type: "text" };

const SETTINGS = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
/** Reported as errors, though they do not fail the run. */
const RISKY = /^(This test did not perform any assertions|Risky Test|.*RiskyTestError)/m;

function detect(project: ProjectFolder): Suggestion[] {
  const hasScript = "test" in memberOf(project.text("composer.json"), "scripts");
  return [
    ...hasScript ? suggest(project, ["composer.json"], "composer test") : [],
    ...suggest(project, SETTINGS, "vendor/bin/phpunit", "phpunit"),
  ];
}

function prepare({ folder, env, selection }: RunPlace): Setup {
  const files: Setup["files"] = {
    "listener.php": listener,
    "listener.ini": `auto_prepend_file='${join(folder, "listener.php")}'\n`,
  };
  if (selection) {
    const classes = filesOf(selection).filter((file) => file.endsWith(".php"))
      .map((file) => posix.basename(file, ".php").replace(/[^\p{L}\w]/gu, "."));
    files.filter = `/(^|\\\\)(${classes.join("|")})::/`;
  }
  // An empty entry stands for the folder that PHP would read anyway.
  return {
    files,
    variables: { PHP_INI_SCAN_DIR: `${env.PHP_INI_SCAN_DIR ?? ""}${delimiter}${folder}` },
  };
}

function describe({ test: { suite, ...test }, details }: JunitCase): TestResult {
  const method = test.name.replace(/ with data set (.*)/s, "[$1]");
  const name = [suite?.split(".").at(-1), method].filter(Boolean).join(GROUP_SEPARATOR);
  if (RISKY.test(details)) return { name, file: test.file, line: test.line, outcome: "passed" };
  // The first line repeats the test's name.
  return { ...test, name, message: test.message?.replace(/^.*::.*\n/, "") };
}

/** PHPUnit. It selects whole classes. */
export const phpunit: Runner = {
  name: "phpunit",
  programs: ["phpunit", "composer"],
  settings: [
    named(String.raw`phpunit(\.dist)?\.xml(\.dist)?`, xmlKeys(/\.(testsuites?|groups)[.[]/)),
  ],
  testScript: [named("composer\\.json", jsonKeys(["scripts", "test"]))],
  detect,
  prepare,
  collect: async (run) => [
    ...await collectRecords(run),
    ...await collectJunit("phpunit", run, describe),
  ],
};
