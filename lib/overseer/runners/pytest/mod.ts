import { join } from "node:path";
import { blocks } from "../../../base/formats/excerpts.ts";
import { shellCommand } from "../../../base/text/escape.ts";
import type { ProjectFolder, Runner, Suggestion } from "../runner.ts";
import { pythonOf } from "../shared/detect.ts";
import { collectRecords } from "../shared/records.ts";
import { collectJunit } from "../shared/report_files.ts";
import { named, pythonSettings } from "../shared/settings.ts";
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

const HOOKS =
  /^(collect_ignore|(async )?def pytest_(collect|ignore_collect|runtest|pyfunc_call|sessionfinish|report_teststatus))/;

/** pytest. It selects files and test functions. */
export const pytest: Runner = {
  name: "pytest",
  programs: ["pytest", "py.test", "tox", "nox"],
  settings: [
    ...pythonSettings("pytest", String.raw`\.?pytest\.(ini|toml)`),
    named("conftest\\.py", blocks(HOOKS, /^[^\s)\]]/)),
  ],
  detect,
  prepare: ({ folder, env }) => ({
    python: {
      "countersign_pytest.py": plugin,
      "countersign-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: countersign\nVersion: 0\n",
      "countersign-0.dist-info/entry_points.txt": "[pytest11]\ncountersign = countersign_pytest\n",
    },
    // For a pytest that does not find the plugin.
    options: env.PYTEST_ADDOPTS?.includes("--junit")
      ? undefined
      : { PYTEST_ADDOPTS: shellCommand([`--junitxml=${join(folder, "0.xml")}`]) },
  }),
  collect: async (run) => [
    ...await collectRecords(run),
    ...await collectJunit("pytest", run),
  ],
};
