// The files from which test runners, linters and type checkers read their settings.
import {
  blocks,
  braces,
  codeLines,
  type Excerpt,
  jsonKeys,
  linesWith,
  sections,
  type Select,
  tomlKeys,
  xmlKeys,
} from "./excerpts.ts";

/** Files to watch, by exact path or by pattern, and the part of them that counts. */
export interface WatchedFile {
  file: string | RegExp;
  select: Select;
  /** For a pattern: whether the tool reads the file at this path, and not just one of its name. */
  isRead?(path: string): Promise<boolean>;
  /** Whether a change to those parts only adds steps, so that all that ran before still runs. */
  onlyAdds?(old: Excerpt[], now: Excerpt[]): boolean;
}

function named(name: string, select: Select = codeLines): WatchedFile {
  return { file: new RegExp(`(^|/)(${name})$`), select };
}

function script(tool: string, key = tool): WatchedFile[] {
  const files = String
    .raw`${tool}\.(config|conf|workspace|setup)\.[\w.]+|\.${tool}(rc[\w.]*|ignore)`;
  return [named(files), named(String.raw`package\.json`, jsonKeys([key]))];
}

function python(tool: string, files: string): WatchedFile[] {
  return [
    named(files),
    named(String.raw`pyproject\.toml`, tomlKeys(new RegExp(String.raw`^tool\.${tool}`))),
    named(String.raw`setup\.cfg|tox\.ini`, sections(`(tool:)?${tool}`)),
  ];
}

const PYTEST_HOOKS =
  /^(collect_ignore|(async )?def pytest_(collect|ignore_collect|runtest|pyfunc_call|sessionfinish|report_teststatus))/;
const CARGO_TESTS =
  /^(test|(workspace\.)?lints|profile\.test|workspace\.default-members)[.=]|\.((auto|doc)?tests?|harness)=false$/;
/** All of the plugins that check the code, but for versions. */
const MAVEN_PLUGINS =
  /\.plugin\[[\w-]{0,80}(surefire|failsafe|checkstyle|spotbugs|pmd|jacoco)(?![^=]*\.version=)/;
const GRADLE_TESTS = /(\btest|\bcheck|\bTest\b[>)]+|["']test["']\))[\w.]{0,80}\s*\{/g;

/** The settings that each tool reads by itself, by the name of its program. */
const SETTINGS: Record<string, WatchedFile[]> = {
  jest: script("jest"),
  vitest: [...script("vitest"), named(String.raw`vite\.config\.\w+`, braces(/\btest\s*:\s*\{/g))],
  mocha: script("mocha"),
  ava: script("ava"),
  karma: script("karma"),
  playwright: script("playwright"),
  cypress: script("cypress"),
  nyc: script("nyc"),
  c8: script("c8"),
  eslint: script("eslint", "eslintConfig"),
  oxlint: script("oxlint"),
  biome: [named("biome\\.jsonc?")],
  tsc: [named(String.raw`tsconfig[\w.-]*\.json`)],
  deno: [named("deno\\.jsonc?", jsonKeys(["test"], ["lint"], ["compilerOptions"], ["exclude"]))],
  bun: [named("bunfig\\.toml", tomlKeys(/^test\b/))],
  npm: [named("\\.npmrc", linesWith(/^\s*(script-shell|node-options)/))],
  pytest: [
    ...python("pytest", String.raw`\.?pytest\.(ini|toml)`),
    named("conftest\\.py", blocks(PYTEST_HOOKS, /^[^\s)\]]/)),
  ],
  coverage: python("coverage", "\\.coveragerc"),
  mypy: python("mypy", String.raw`\.?mypy\.ini`),
  pyright: python("pyright", "pyrightconfig\\.json"),
  ruff: python("ruff", String.raw`\.?ruff\.toml`),
  flake8: python("flake8", "\\.flake8"),
  pylint: python("pylint", "\\.?pylintrc"),
  tox: python("tox", "tox\\.(ini|toml)"),
  nox: [named("noxfile\\.py")],
  "golangci-lint": [named(String.raw`\.golangci\.\w+`)],
  staticcheck: [named("staticcheck\\.conf")],
  cargo: [
    named(String.raw`\.cargo/config(\.toml)?|\.config/nextest\.toml|\.?clippy\.toml`),
    named("Cargo\\.toml", tomlKeys(CARGO_TESTS)),
  ],
  mvn: [
    named(String.raw`\.mvn/(maven|jvm)\.config`),
    named("pom\\.xml", xmlKeys(MAVEN_PLUGINS)),
    named("pom\\.xml", xmlKeys(/\.(skip(Tests|ITs)|maven\.test\.[\w.]{1,40}|testFailureIgnore)=/)),
  ],
  gradle: [
    named(String.raw`build\.gradle(\.kts)?`, braces(GRADLE_TESTS)),
    named(String.raw`build\.gradle(\.kts)?`, linesWith(/ignoreFailures|\btest\.(enabled|onlyIf)/)),
  ],
  task: [named("[Tt]askfile\\.ya?ml")],
};

const ALIASES: Record<string, string[]> = {
  "py.test": ["pytest"],
  tox: ["tox", "pytest"],
  nox: ["nox", "pytest"],
  "vue-tsc": ["tsc"],
  "react-scripts": ["jest"],
  mvnw: ["mvn"],
  gradlew: ["gradle"],
};

/** The files that a program reads its settings from; none if it is not known. */
export function settingsOf(program: string): WatchedFile[] {
  const tools = Object.hasOwn(ALIASES, program) ? ALIASES[program]! : [program];
  return tools.flatMap((tool) => Object.hasOwn(SETTINGS, tool) ? SETTINGS[tool]! : []);
}

/** How a project is usually tested, which is watched when no verify command is given. */
export const USUAL_SETTINGS: readonly WatchedFile[] = [
  named("package\\.json", jsonKeys(["scripts", "test"])),
  named("deno\\.jsonc?", jsonKeys(["tasks", "test"], ["test"])),
  named("(GNUm|[Mm])akefile", blocks(/^test\s*:/, /^\S/)),
  ...["jest", "vitest", "mocha", "pytest", "cargo", "mvn", "gradle"].flatMap(settingsOf),
];
