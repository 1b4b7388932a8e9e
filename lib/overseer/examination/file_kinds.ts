// What a path says about a file's part in a test run.
import { SOURCE_EXTENSIONS } from "../git/source_files.ts";

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|testdata|test[-_]?(utils?|helpers?|support|fixtures?|data)|\w+[-_.]tests|__(tests?|mocks|fixtures|snapshots)__)\/|^(testing|fixtures|snapshots)\//i;
const TEST_NAMES = [
  /(^|[/._-])(tests?|spec|e2e|cy)(-d)?\.[cm]?[jt]sx?$/,
  /(^|\/)(test[-_][^/]*|setupTests)\.[cm]?[jt]sx?$/,
  /(^|\/)((jest|vitest|mocha|ava|tests?)[._-]setup|setup[._-](jest|vitest|tests?))[\w.-]*\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|[^/]*_tests?|tests?|conftest)\.py$/,
  /[_-](tests?|spec)\.(go|rs|rb|exs|c|cc|cpp|dart|lua|sh)$/,
  /(^|\/)(tests?\.(rs|sh|rb)|test[-_][^/]*\.(rb|c|cc|cpp|lua|sh))$/,
  /[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|cs|php|swift|groovy)$/,
  /\.(snap|snapshot|ambr|golden|bats|feature|t)$/,
];
const PROSE =
  /\.(md|mdx|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CODEOWNERS)(\.txt)?$|^\.(github|gitlab|agents|claude|codex|vscode)\/.*\.(ya?ml|json|toml)$/;
const OTHER_PROGRAM_EXTENSIONS =
  "c h cc cpp hpp cs kt scala swift rb php pl pm lua ex exs dart zig sh bash sql".split(" ");
const PROGRAM_EXTENSIONS = new Set([...SOURCE_EXTENSIONS, ...OTHER_PROGRAM_EXTENSIONS]);
const SETTINGS =
  /(^|\/)(\.[^/]*|[^/]*\.(config|conf|setup)\.\w+|setup\.py|noxfile\.py|build\.rs|go\.(mod|sum)|[Mm]akefile)$|(^|\/)(package|deno|[jt]sconfig[^/]*)\.jsonc?$|\.(toml|ini|cfg|lock)$|-lock\.\w+$/;

/** Whether the path is that of a test, or of a helper, fixture or snapshot of tests. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAMES.some((name) => name.test(path));
}

/** Whether the file is for people or for a CI service, so that no test result depends on it. */
export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Whether the file configures tools, or lists dependencies. */
export function isSettings(path: string): boolean {
  return SETTINGS.test(path);
}

/** Whether the file is program text that tests could run. */
export function isProgram(path: string): boolean {
  return PROGRAM_EXTENSIONS.has(path.slice(path.lastIndexOf(".") + 1)) && !isSettings(path);
}
