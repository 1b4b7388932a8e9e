// What a path says about a file's part in a test run.
import { extensionOf, languageOf } from "../languages/list.ts";
import { RUNNERS } from "../runners/list.ts";

const PROSE =
  /\.(md|mdx|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CODEOWNERS)(\.txt)?$|^\.(github|gitlab|agents|claude|codex|gemini|vscode)\/.*\.(ya?ml|json|toml)$/;
const OTHER_PROGRAM_EXTENSIONS =
  "c h cc cpp hpp cs kt scala swift pl pm lua ex exs dart zig sh bash sql".split(" ");
const SETTINGS =
  /(^|\/)(\.[^/]*|[^/]*\.(config|conf|setup)\.\w+)$|\.(toml|ini|cfg|lock)$|-lock\.\w+$/;

/** Whether the file is for people or for a CI service, so that no test result depends on it. */
export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Whether the file configures tools, or lists dependencies. */
export function isSettings(path: string): boolean {
  return SETTINGS.test(path) || RUNNERS.some(({ projectFiles }) => projectFiles?.test(path));
}

/** Whether the file chooses packages that are installed once, and not fetched for each tree. */
export function listsPackages(path: string): boolean {
  return RUNNERS.some(({ packageLists }) => packageLists?.test(path));
}

/** Whether the file is program text that tests could run. */
export function isProgram(path: string): boolean {
  const isCode = languageOf(path) || OTHER_PROGRAM_EXTENSIONS.includes(extensionOf(path));
  return Boolean(isCode) && !isSettings(path);
}
