/** Endings of source files. They are always compared as text, whatever git's attributes say. */
export const SOURCE_EXTENSIONS: readonly string[] =
  "js jsx mjs cjs ts tsx mts cts vue svelte py pyi go rs java rb php".split(" ");

const OTHER_TEXT_EXTENSIONS = [
  "sh bash zsh ps1 bat cmd mk cmake gradle",
  "kts kt scala swift c h cc cpp hpp cs pl lua ex exs",
  "sql html css json jsonc yaml yml toml ini cfg xml tf md",
].join(" ").split(" ");

const TEXT_NAMES =
  "[Mm]akefile GNUmakefile Dockerfile* [Jj]ustfile Jenkinsfile Rakefile Gemfile .git?*";

/** Globs for code, scripts and settings. A diff shows their lines whatever bytes they hold. */
export const TEXT_FILES: readonly string[] = [...SOURCE_EXTENSIONS, ...OTHER_TEXT_EXTENSIONS]
  .map((extension) => `*.${extension}`)
  .concat(TEXT_NAMES.split(" "));
