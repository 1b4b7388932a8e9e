// The files from which linters, type checkers and other tools read their settings. Each runner
// names its own.
import { jsonKeys } from "../../base/formats/excerpts.ts";
import { RUNNERS } from "../runners/list.ts";
import {
  named,
  nodeSettings,
  pythonSettings,
  type WatchedFile,
} from "../runners/common/settings.ts";

const TYPESCRIPT = [named(String.raw`tsconfig[\w.-]*\.json`)];

/** The settings that each tool reads by itself, by the name of its program. */
const SETTINGS: Record<string, WatchedFile[]> = {
  ava: nodeSettings("ava"),
  karma: nodeSettings("karma"),
  playwright: nodeSettings("playwright"),
  cypress: nodeSettings("cypress"),
  nyc: nodeSettings("nyc"),
  c8: nodeSettings("c8"),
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

/** The files that a program reads its settings from; none if it is not known. */
export function settingsOf(program: string): WatchedFile[] {
  const runners = RUNNERS.filter(({ name, programs = [name] }) => programs.includes(program));
  const others = Object.hasOwn(SETTINGS, program) ? SETTINGS[program]! : [];
  return [...runners.flatMap(({ settings = [] }) => settings), ...others];
}

/** How a project is usually tested, which is watched when no verify command is given. */
export function usualSettings(): WatchedFile[] {
  return RUNNERS.flatMap(({ collect, settings = [], testScript = [] }) =>
    collect ? [...testScript, ...settings] : testScript
  );
}
