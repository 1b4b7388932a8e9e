import { LANGUAGES } from "../languages/list.ts";

const OTHER_TEXT_EXTENSIONS = [
  "sh bash zsh ps1 bat cmd mk cmake gradle",
  "kts kt scala swift c h cc cpp hpp cs pl lua ex exs",
  "sql html css json jsonc yaml yml toml ini cfg xml tf md",
].join(" ").split(" ");

const TEXT_NAMES =
  "[Mm]akefile GNUmakefile Dockerfile* [Jj]ustfile Jenkinsfile Rakefile Gemfile .git?*";

/** Globs for code, scripts and settings. A diff shows their lines whatever bytes they hold. */
export function textFiles(): string[] {
  const source = LANGUAGES.flatMap(({ grammars }) => Object.keys(grammars));
  const extensions = [...source, ...OTHER_TEXT_EXTENSIONS];
  return [...extensions.map((extension) => `*.${extension}`), ...TEXT_NAMES.split(" ")];
}
