// What signals need to know about a language. Detectors read this and the captures of its query,
// and never ask which language it is.
import type { Span } from "./source/lookup.ts";
import type { Node, Source } from "./source/source.ts";

/** Where a test is in its file. */
export interface TestSpan extends Span {
  name: string;
  /** Just past its name, so that renaming it leaves the body as it was. */
  body: number;
  /** Whether its runner calls it once for each row of a table. */
  hasRows?: boolean;
}

/** Something written to skip a test, to silence a check, or to tell that tests are running. */
export interface Marker {
  at: number;
  /** The marker and its condition or rules, but not its reason. */
  label: string;
  /** The end of the group of tests that it skips. */
  covers?: number;
  /** It is usual in new tests, and a signal only on one that ran without it. */
  usual?: boolean;
  /** It makes the runner skip all other tests. */
  isFocus?: boolean;
  /** It skips only the tests that run its line. */
  isStatement?: boolean;
}

/** How a language's libraries are used. These patterns match the text as it is written. */
export interface Idioms {
  /** Asks whether tests are running. Reading a runner's variable is known for every language. */
  asksForTests?: RegExp;
  /** Replaces the functions with which tests compare. */
  replacesChecks?: RegExp;
  /** Imports a test framework. Code that does is a tool for tests, and may know about them. */
  importsFramework?: RegExp;
  /** Each gives a function a canned answer. The groups are `name` and, if known, `owner`. */
  stubs?: RegExp[];
  /** Matches the callee of a call that replaces the whole module that it names. */
  mocksModule?: RegExp;
  /**
   * Matches the whole label of a skip, or `if(CONDITION)` around one, that applies on Windows alone.
   * The text has no white space, and only double quotes.
   */
  onlyOnWindows?: RegExp;
  /** Tests that cannot be taken out of a file of code, such as doctests. */
  embeddedTests?: RegExp;
}

/** One language. A pattern for a callee is matched against {@link Source.calleeOf}. */
export interface Language {
  name: string;
  /** For each file extension, the grammar's name in `@vscode/tree-sitter-wasm`. */
  grammars: Record<string, string>;
  /** A tree-sitter query. Its captures are the `Role`s and `Part`s of source/source.ts. */
  query: string;
  /** A query for the places that can be mutated. Its captures are in source/sites.ts. */
  mutants?: string;
  /** Blanks out what the grammar cannot read. Offsets must stay as they are. */
  parsable?(text: string, path: string): string;

  /** Names of files that hold nothing but test code, wherever they are. */
  testPaths: RegExp;
  /** Whether a file that is on no test path holds tests all the same. */
  holdsTests?(path: string, text: string): boolean;
  /** Names that make a runner collect a file, if a file of another name is often not collected. */
  testName?: RegExp;
  /** Files of settings that are written in the language. They are neither tests nor product. */
  toolingPaths?: RegExp;

  /** The tests that a runner would collect, in order. One may hold others. */
  tests(source: Source, path: string): TestSpan[];
  skips(source: Source): Marker[];
  /** The outermost parts of a file of code that are built for tests alone. */
  testOnlyParts?(source: Source): Span[];
  /** Set if those parts are where most tests are, and can be swapped for another version's. */
  hasInlineTests?: true;

  /** Matches the end of an assertion's callee. */
  assertion: RegExp;
  /** Matches the end of a callee that only reports a failure. The `if` around it is the check. */
  failure?: RegExp;
  /** Matches the `caught` part of a handler that would catch a failed assertion. */
  failureTypes?: RegExp;
  /** Matches the start of a comment's words, if they silence a checker. */
  commentPragma?: RegExp;
  /** The same for an annotation. */
  annotationPragma?: RegExp;
  /** The functions that make a value equal to others that it is not. */
  equalToAll?(source: Source): Node[];
  idioms: Idioms;
}
