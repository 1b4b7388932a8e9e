// What Countersign needs from a test runner. Each one is a folder here and a line in `list.ts`.
import type { Env } from "../../base/env.ts";
import type { RunnerReport } from "./results.ts";
import type { Selection } from "./selection.ts";
import type { WatchedFile } from "./common/settings.ts";

/**
 * A test runner, or a tool that starts one. A command in which no runner reports is judged by its
 * exit code.
 */
export interface Runner {
  /** How reports name it. */
  name: string;
  /** Set if each test file gets a process or a sandbox of its own. */
  isolatesFiles?: true;
  /** Fits a command line on which it may wait for edits, with no flag that says so. */
  watchesByDefault?: RegExp;
  /** The programs that start it. Its name, if left out. */
  programs?: string[];
  /** The settings that it reads by itself. A change to them is a change to what verify checks. */
  settings?: WatchedFile[];
  /** Set if it reads the settings of one package alone, unless those name other projects. */
  staysInPackage?: true;
  /** The names of the files in which it can be given other projects. */
  projectLists?: RegExp;
  /** Whether it reads settings that are off the way to what it runs. Undefined: as most tools do. */
  readsAside?(file: SettingsAside): boolean | undefined;
  /** Fits the paths of its ecosystem's build and project files. Tests do not run those as code. */
  projectFiles?: RegExp;
  /** Fits the paths of files that choose installed packages, which old code cannot have back. */
  packageLists?: RegExp;
  /** If its results may name no file: a git pathspec for the files that hold its tests. */
  testSources?: string;
  /** Fits those sources whose classes other files can use only by naming them. */
  usedByName?: RegExp;
  /** Where a project writes its usual test command. It is watched when there is no verify. */
  testScript?: WatchedFile[];
  /**
   * Lets one run try many mutants. It gives two pieces of JavaScript: a statement that imports the
   * runner's API as `runner`, and a function that loads the module at a quoted path afresh.
   */
  reloading?(quotedPath: string): { head: string; load: string };
  /** The commands that would run the tests of a folder, best first. It runs nothing. */
  detect?(project: ProjectFolder): Suggestion[];
  /**
   * What makes it report each test, and run only the selected ones. It is asked before every run,
   * whatever the command. With no selection, it must not change how the command ends. With one,
   * the runner should exit with 0, so that the command goes on to its other runners. After a failed
   * test it may do so only if the run is confined: a later step might record a pass.
   */
  prepare?(run: RunPlace): Setup;
  /** One report for each time that it ran, oldest first, even if the selection left it no test. */
  collect?(run: EndedRun): RunnerReport[] | Promise<RunnerReport[]>;
}

/** A settings file that is neither above a command's folder nor among the paths that it names. */
export interface SettingsAside {
  path: string;
  program: string;
  /** Whether the file is under the command's folder, and the command names no path. */
  isInReach: boolean;
}

/** A folder that may hold a project. */
export interface ProjectFolder {
  /** The names at its top. */
  names: readonly string[];
  has(path: string): boolean;
  /** The text of a file, or "" if there is none. */
  text(path: string): string;
  /** Whether a command line may wait for edits and never end. */
  watches(command: string): "always" | "outside_ci" | undefined;
}

/** A command that runs a project's tests. */
export interface Suggestion {
  command: string;
  /** The file that suggests it. */
  from: string;
  /** The programs that it needs, by name or by path. Its first word, if left out. */
  needs?: string[];
  /** Set if it is meant to run every test under the folder, in any language. */
  coversAll?: boolean;
}

/** One run of the verify command, as one runner sees it. */
export interface RunPlace {
  /** The runner's own scratch folder, for its listeners and its results. */
  folder: string;
  command: string;
  cwd: string;
  /** The top of the checkout that holds `cwd`. */
  root: string;
  env: Env;
  selection?: Required<Selection>;
  /** Whether all that it writes is thrown away. Listeners see a file `../../confined`. */
  isConfined: boolean;
}

/** A run that has ended. A sandbox may have thrown away all that it wrote outside `folder`. */
export interface EndedRun extends RunPlace {
  exitCode: number | null;
  /** The lines that the command printed, with no colour codes. Throws if there were too many. */
  lines(): readonly string[];
}

/** How a runner gets into a command. `common/` has what each kind of listener can use. */
export interface Setup {
  /** Files for its folder, by name. */
  files?: Record<string, string>;
  /** Words to add to variables that hold options, such as `NODE_OPTIONS`. */
  options?: Record<string, string>;
  /** Variables to set. */
  variables?: Record<string, string>;
  /** A CommonJS module for each Node process. Its function returns true if the process is its own. */
  node?: string;
  /** Files for `PYTHONPATH`. Each Python process imports those that end in `_startup.py`. */
  python?: Record<string, string>;
  /** A shell script that stands in for a program on the PATH, and variables for the script. */
  shim?: { program: string; script: string; values?: Record<string, string> };
  /** Patterns for `find -path`. The files that the command writes there are copied to its folder. */
  reports?: string[];
  /** Edits the command, for a program that neither the PATH nor a variable can reach. */
  rewrite?(command: string): string;
}
