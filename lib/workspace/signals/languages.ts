/** Endings of source files, which are always compared as text. */
export const SOURCE_EXTENSIONS: readonly string[] = ["js", "ts", "py", "go", "rs", "java"];
