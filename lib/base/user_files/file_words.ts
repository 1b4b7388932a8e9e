/** What is said of a mistake in a person's file. Readers take another table for another language. */
export const FILE_WORDS = {
  noFile: "no such file",
  notFile: "this is not a file",
  tooLarge: "the file is over the limit of 256 KiB: shorten it",
  notText: "the file is not UTF-8 text: save it as UTF-8",

  notYaml: (fix: string): string => `not valid YAML: ${fix}`,
  /** For a syntax error that has no fix of its own. `said` is the parser's, in English. */
  syntax: (said: string): string => said,
  quoteSymbol: "put a value that begins with a symbol in quotes",
  quoteStart: (symbol: string): string => `put a value that begins with "${symbol}" in quotes`,
  quoteBracket: 'put a value that begins with "{" or "[" in quotes',
  indentOrQuote: 'check the indentation, and put a value that contains ": " in quotes',
  severalDocuments: 'the file holds several YAML documents: remove this "---"',
  tabs: "YAML does not allow tabs here: indent with spaces",
  fence: 'remove the "```" lines',
  specialSpace: (isFullWidth: boolean): string =>
    `this line has a ${isFullWidth ? "full-width" : "no-break or invisible"} space ` +
    "in its indentation or beside its key: retype it as an ordinary space",
  colon: 'write ": " after the key, with the space',
  colonOrQuote:
    'write ": " after the key, with the space; if this is all one text, put it in quotes',
  listComma:
    'a Chinese comma does not part the items of a list: use ",", or put one item in quotes',
  mergedItem: 'this "-" is indented further than the one above, so it would join that item: ' +
    "line them up",
  cutAtHash: 'all from "#" on would be dropped as a comment: put the value in quotes, ' +
    'or begin a comment with "# "',
  tooDeep: (levels: number): string => `values nest past the limit of ${levels} levels`,
  aliasInside: "this alias stands inside the value that it names",
  aliasesTooLarge: "aliases expand past the limit of 256 KiB",
  twice: (key: string): string => `"${key}" is given twice: keep one`,

  /** What is wrong with the value of `keys`, or with the whole file when they are empty. */
  about: (keys: string, fault: string): string => `${keys ? `"${keys}"` : "the file"} ${fault}`,
  missing: (what: string): string => `is missing: give ${what}`,
  wrong: (what: string, given: string): string => `must be ${what}, not ${given}`,
  notQuoted: (given: string): string => `must be text, not ${given}: put it in quotes`,
  empty: "must not be empty",
  text: "text",
  flag: "true or false",
  list: 'a list, each item on a line that begins with "- "',
  mapping: (key: string): string => `a mapping with keys such as "${key}"`,
  oneOf: (words: readonly string[]): string => `one of ${words.join(", ")}`,
  unknownKey: (key: string, fix: string): string => `unknown key "${key}": ${fix}`,
  indentBelow: (inner: string, outer: string): string =>
    `write "${inner}" on an indented line below "${outer}:"`,
  didYouMean: (word: string): string => `did you mean "${word}"?`,
  useOneOf: (words: readonly string[]): string => `use one of ${words.join(", ")}`,
};

/** {@link FILE_WORDS}, in any language. */
export type FileWords = typeof FILE_WORDS;
