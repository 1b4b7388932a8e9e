import { join } from "node:path";
import { braces, linesWith } from "../../../base/formats/excerpts.ts";
import { shellCommand } from "../../../base/text/escape.ts";
import type { RunnerReport } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { suggest } from "../common/detect.ts";
import { buildReport, classesOf, mayBuild } from "../common/jvm.ts";
import { collectJunit, lastTries } from "../common/report_files.ts";
import { named } from "../common/settings.ts";
import initScript from "./init.gradle" with { type: "text" };
import script from "./shim.sh" with { type: "text" };

const BUILD_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/** The wrapper script, where a shell would take it for the program. */
const WRAPPER = /(^|[;&|(\n])\s*(\w+=\S*\s+)*((ba)?sh\s+)?[\w./-]*\bgradlew(?=\s|$)/g;
const SIGNS = {
  notCompiled: /^Execution failed for task '.*:compile\w*'/,
  crashed: /Process 'Gradle Test Executor \d+' finished with/,
};

const mayRun = (run: RunPlace) => mayBuild(run, /\bgradlew?\b/, BUILD_FILES);

function prepare(run: RunPlace): Setup {
  if (!mayRun(run)) return {};
  const files: Setup["files"] = { "init.gradle": initScript };
  if (run.selection) files.selected = classesOf(run.selection).join("\n") || "NoTestIsSelected";
  const flag = shellCommand(["--init-script", join(run.folder, "init.gradle")]);
  return {
    files,
    reports: ["*/test-results/*/TEST-*.xml"],
    shim: { program: "gradle", script },
    // No variable names an init script, and the wrapper is not found through the PATH.
    rewrite: (command) => command.replace(WRAPPER, (start) => `${start} ${flag}`),
  };
}

async function collect(run: EndedRun): Promise<RunnerReport[]> {
  if (!mayRun(run)) return [];
  // With a selection, the exit code does not say that all passed.
  const files = lastTries(await collectJunit("gradle", run), run.selection ? null : run.exitCode);
  const report = buildReport("gradle", files, run.lines(), SIGNS);
  return report.tests.length > 0 || !report.finished || run.selection ? [report] : [];
}

const TEST_BLOCK = /(\btest|\bcheck|\bTest\b[>)]+|["']test["']\))[\w.]{0,80}\s*\{/g;

/** Gradle. It selects whole classes, unless another script starts `gradlew`. */
export const gradle: Runner = {
  name: "gradle",
  programs: ["gradle", "gradlew"],
  settings: [
    named(String.raw`build\.gradle(\.kts)?`, braces(TEST_BLOCK)),
    named(String.raw`build\.gradle(\.kts)?`, linesWith(/ignoreFailures|\btest\.(enabled|onlyIf)/)),
  ],
  detect: (project) => [
    ...suggest(project, ["gradlew"], "./gradlew test"),
    ...suggest(project, BUILD_FILES, "gradle test"),
  ],
  prepare,
  collect,
};
