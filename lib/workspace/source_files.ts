/** Endings of source files. They are always compared as text, whatever git's attributes say. */
export const SOURCE_EXTENSIONS: readonly string[] =
  "js jsx mjs cjs ts tsx mts cts vue svelte py pyi go rs java".split(" ");
