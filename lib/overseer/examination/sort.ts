// Sorts the files of a change into tests and code, and builds the trees that mix old and new.
import { globMatcher } from "../../base/user_files/globs.ts";
import { storeFile, type TreeFile, withFiles } from "../git/mixed_tree.ts";
import type { PrivateGit } from "../git/private_git.ts";
import { firstDifference } from "../../base/formats/excerpts.ts";
import type { WatchedFile } from "../runners/common/settings.ts";
import { usualSettings } from "../verify/tool_settings.ts";
import { filesBehind } from "../verify/verify_files.ts";
import type { ExaminationRequest, SquareName } from "./examination.ts";
import { isTestPath } from "../languages/test_paths.ts";
import { isProgram, isProse, isSettings } from "./file_kinds.ts";
import { hasInlineTests, splitFile } from "./split_files.ts";
import { Version } from "./version.ts";

/** A change, with each of its files on the side of the tests or of the code. */
export interface SortedChange {
  old: Version;
  now: Version;
  /** The files of each pairing. Two pairings with equal trees cannot differ. */
  trees: Record<SquareName, string>;
  /** The changed tests, helpers, fixtures and snapshots. A file that holds code too is in both lists. */
  tests: string[];
  /** The changed scripts and settings behind the verify command. */
  settings: string[];
  /** The other changed files, less prose. */
  code: string[];
  /** Whether a path is on the side of the tests, by its name or by the project file. */
  isTest(path: string): boolean;
  /** The new path of each file that was renamed. */
  renamed: Map<string, string>;
  /** The new tree's files that only tests would run: all its programs, and the changed data. */
  subjects: string[];
}

const POISON = "((( Countersign put this here to see whether the verify command notices.\n";

function watchesOn(watches: readonly WatchedFile[], path: string): WatchedFile[] {
  return watches.filter(({ file }) => typeof file === "string" ? file === path : file.test(path));
}

/** What is behind the command in either version, since a change can add a script to it. */
async function watchesOf(command: string, folder: string, versions: Version[]) {
  const watches = [];
  for (const version of versions) {
    watches.push(
      ...await filesBehind(command, folder, async (path) => {
        await version.load([path]);
        return version.text(path);
      }),
    );
  }
  return watches;
}

/** The paths at which two versions differ. */
function changedPaths(old: Version, now: Version): string[] {
  return [...new Set([...old.files.keys(), ...now.files.keys()])].filter((path) => {
    const [before, after] = [old.files.get(path), now.files.get(path)];
    return before?.id !== after?.id || before?.mode !== after?.mode;
  });
}

/** For a file whose code and tests both may have changed: which did, and the two mixtures. */
function mixtures(path: string, old: Version, now: Version) {
  const [before, after] = [old, now].map((version) => splitFile(version, path));
  if (!before || !after) return undefined;
  return {
    codeChanged: before.code !== after.code,
    testsChanged: before.tests !== after.tests,
    oldTests: after.withTests(before.tests),
    newTests: before.withTests(after.tests),
  };
}

/** Sorts the change that a request is about. */
export async function sortChange(
  request: ExaminationRequest,
  folder: string,
): Promise<SortedChange> {
  const { workspace, baseTree, tree, verify, testGlobs = [] } = request;
  const { privateGit } = workspace;
  const isNamedTest = testGlobs.length > 0 ? globMatcher(testGlobs) : () => false;
  const [old, now, changes] = await Promise.all([
    Version.open(privateGit, baseTree, isNamedTest),
    Version.open(privateGit, tree, isNamedTest),
    workspace.changes(baseTree, tree),
  ]);
  const paths = changedPaths(old, now);
  const [watches] = await Promise.all([
    watchesOf(verify.command, folder, [old, now]),
    old.load(paths),
    now.load(paths),
  ]);
  const isTest = (path: string) => isTestPath(path) || isNamedTest(path);
  // A script may start its runner in a way that cannot be followed, so the usual settings count too.
  const isBehindVerify = (path: string) =>
    watchesOn([...watches, ...usualSettings()], path)
      .some(({ select }) =>
        firstDifference(select(old.text(path) ?? ""), select(now.text(path) ?? ""))
      );

  const sorted = { tests: [] as string[], settings: [] as string[], code: [] as string[] };
  /** What turns the new tree into `old_tests`, and the old tree into `new_tests`. */
  const oldTests = new Map<string, TreeFile | undefined>();
  const newTests = new Map<string, TreeFile | undefined>();
  for (const path of paths) {
    const isSetting = isBehindVerify(path);
    const mixed = (isSetting || hasInlineTests(path)) && !isTest(path) && mixtures(path, old, now);
    if (!(mixed ? mixed.testsChanged : isSetting || isTest(path))) {
      if (!isProse(path)) sorted.code.push(path);
      continue;
    }
    sorted[isSetting ? "settings" : "tests"].push(path);
    if (mixed && mixed.codeChanged) {
      sorted.code.push(path);
      oldTests.set(path, await storeFile(privateGit, mixed.oldTests));
      newTests.set(path, await storeFile(privateGit, mixed.newTests));
    } else {
      oldTests.set(path, old.files.get(path));
      newTests.set(path, now.files.get(path));
    }
  }

  const [old_tests, new_tests] = await Promise.all([
    withFiles(privateGit, tree, oldTests),
    withFiles(privateGit, baseTree, newTests),
  ]);
  const changedCode = new Set(sorted.code);
  const isSubject = (path: string) =>
    (isProgram(path) || (changedCode.has(path) && !isSettings(path))) &&
    !isTest(path) && watchesOn(watches, path).length === 0;
  return {
    ...sorted,
    isTest,
    old,
    now,
    trees: { baseline: baseTree, old_tests, new_tests, verify: tree },
    renamed: new Map(changes.flatMap(({ oldPath, path }) => oldPath ? [[oldPath, path]] : [])),
    subjects: [...now.files.keys()].filter(isSubject),
  };
}

/** `tree` with some files made unreadable to any compiler. A run that uses one of them must fail. */
export async function poisoned(
  privateGit: PrivateGit,
  tree: string,
  paths: readonly string[],
): Promise<string> {
  const poison = await storeFile(privateGit, POISON);
  return withFiles(privateGit, tree, new Map(paths.map((path) => [path, poison])));
}
