// The files from which linters, type checkers and other tools read their settings. Each runner
// names its own.
import { jsonKeys } from "../../base/formats/excerpts.ts";
import { RUNNERS } from "../runners/list.ts";
import type { Runner } from "../runners/runner.ts";
import {
  named,
  nodeSettings,
  pythonSettings,
  type WatchedFile,
} from "../runners/common/settings.ts";

/** Tools that read the settings of one package alone. */
const ONE_PACKAGE = ["ava", "karma", "playwright", "cypress", "nyc", "c8"];
const TYPESCRIPT = [named(String.raw`tsconfig[\w.-]*\.json`)];

/** The settings that each tool reads by itself, by the name of its program. */
const SETTINGS: Record<string, WatchedFile[]> = {
  ...Object.fromEntries(ONE_PACKAGE.map((tool) => [tool, nodeSettings(tool)])),
  eslint: nodeSettings("eslint", "eslintConfig"),
  oxlint: nodeSettings("oxlint"),
  biome: [named("biome\\.jsonc?")],
  tsc: TYPESCRIPT,
  "vue-tsc": TYPESCRIPT,
  // As a linter and a type checker.
  deno: [named("deno\\.jsonc?", jsonKeys(["lint"], ["compilerOptions"], ["exclude"]))],
  coverage: pythonSettings("coverage", "\\.coveragerc"),
  mypy: pythonSettings("mypy", String.raw`\.?mypy\.ini`),
  pyright: pythonSettings("pyright", "pyrightconfig\\.json"),
  ruff: pythonSettings("ruff", String.raw`\.?ruff\.toml`),
  flake8: pythonSettings("flake8", "\\.flake8"),
  pylint: pythonSettings("pylint", "\\.?pylintrc"),
  nox: [named("noxfile\\.py")],
  "golangci-lint": [named(String.raw`\.golangci\.\w+`)],
  staticcheck: [named("staticcheck\\.conf")],
  task: [named("[Tt]askfile\\.ya?ml")],
};

/** The runners that a program starts. */
export function runnersOf(program: string): Runner[] {
  return RUNNERS.filter(({ name, programs = [name] }) => programs.includes(program));
}

/** The files that a program reads its settings from; none if it is not known. */
export function settingsOf(program: string): WatchedFile[] {
  const others = Object.hasOwn(SETTINGS, program) ? SETTINGS[program]! : [];
  return [...runnersOf(program).flatMap(({ settings = [] }) => settings), ...others];
}

/** Whether a program reads the settings of one package, unless those name other projects. */
export function staysInPackage(program: string): boolean {
  return ONE_PACKAGE.includes(program) || runnersOf(program).some((each) => each.staysInPackage);
}

/** How a project is usually tested, which is watched when no verify command is given. */
export function usualSettings(): WatchedFile[] {
  return RUNNERS.flatMap(({ collect, settings = [], testScript = [] }) =>
    collect ? [...testScript, ...settings] : testScript
  );
}
