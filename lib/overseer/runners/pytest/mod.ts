import { join, posix } from "node:path";
import { blocks } from "../../../base/formats/excerpts.ts";
import { shellCommand } from "../../../base/text/escape.ts";
import { GROUP_SEPARATOR, type TestResult } from "../results.ts";
import type { ProjectFolder, Runner, RunPlace, Suggestion } from "../runner.ts";
import { filesOf } from "../selection.ts";
import { pythonOf } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import { collectJunit } from "../common/report_files.ts";
import type { JunitCase } from "../common/report_formats.ts";
import { named, pythonSettings } from "../common/settings.ts";
import plugin from "./plugin.py" with { type: "text" };

const OWN_FILES = ["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];
const SHARED_FILES = [
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "requirements-dev.txt",
  "requirements.txt",
];

function detect(project: ProjectFolder): Suggestion[] {
  const from = OWN_FILES.find(project.has) ??
    SHARED_FILES.find((file) => project.text(file).includes("pytest"));
  if (!from) return [];
  const python = pythonOf(project);
  if (python.includes(" run ")) return [{ command: python.replace(/python$/, "pytest"), from }];
  return [{ command: `${python} -m pytest`, from, needs: [python.replace(/python3?$/, "pytest")] }];
}

/** For a command that sets its own `PYTHONPATH`, and so loses the plugin. The plugin drops them. */
function fallbackFlags({ folder, selection }: RunPlace): string[] {
  // Only this older format names each test's file.
  const report = [`--junitxml=${join(folder, "0.xml")}`, "--override-ini=junit_family=xunit1"];
  const names = filesOf(selection ?? {}).filter((file) => file.endsWith(".py"))
    .map((file) => posix.basename(file));
  const canSelect = names.length > 0 && names.every((name) => /^[\w.-]+$/.test(name));
  return canSelect
    ? [...report, `-k(${names.join(" or ")})`, "--continue-on-collection-errors"]
    : report;
}

/** Names a test of the fallback report as the plugin would. */
function describe({ test: { suite = "", ...test } }: JunitCase): TestResult {
  if (!test.file) return { ...test, suite };
  if (test.unloaded) return test;
  const classes = suite.split(".").slice(test.file.split("/").length);
  const isErrored = test.outcome === "failed" &&
    !/^(assert|AssertionError|Failed: )/.test(test.message ?? "");
  const name = [...classes, test.name].join(GROUP_SEPARATOR);
  // Its lines count from 0.
  return { ...test, name, line: (test.line ?? 0) + 1, errored: isErrored || undefined };
}

const HOOKS =
  /^(collect_ignore|(async )?def pytest_(collect|ignore_collect|runtest|pyfunc_call|sessionfinish|report_teststatus))/;

/** pytest. It selects files and test functions. */
export const pytest: Runner = {
  name: "pytest",
  projectFiles: /(^|\/)(setup|noxfile)\.py$/,
  packageLists: /(^|\/)((uv|poetry|pdm|Pipfile)\.lock|[\w-]*requirements[\w/-]*\.txt)$/,
  testSources: "*.py",
  programs: ["pytest", "py.test", "tox", "nox"],
  settings: [
    ...pythonSettings("pytest", String.raw`\.?pytest\.(ini|toml)`),
    named("conftest\\.py", blocks(HOOKS, /^[^\s)\]]/)),
  ],
  readsAside: ({ path, program, isInReach }) =>
    /^py\.?test$/.test(program) ? isInReach && path.endsWith("/conftest.py") : undefined,
  detect,
  prepare: (run) => ({
    python: {
      "countersign_pytest.py": plugin,
      "countersign-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: countersign\nVersion: 0\n",
      "countersign-0.dist-info/entry_points.txt": "[pytest11]\ncountersign = countersign_pytest\n",
    },
    options: run.env.PYTEST_ADDOPTS?.includes("--junit")
      ? undefined
      : { PYTEST_ADDOPTS: shellCommand(fallbackFlags(run)) },
  }),
  collect: async (run) => [
    ...await collectRecords(run),
    ...await collectJunit("pytest", run, describe),
  ],
};
