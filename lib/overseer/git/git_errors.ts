// What git says on its error stream, as errors that name the cause and the fix.
import { stat } from "node:fs/promises";
import { CountersignError } from "../../base/errors.ts";
import { redactor } from "../../base/redact.ts";
import { oneLine } from "../../base/text/escape.ts";

/** The ways in which git names a path that it could not read. Each gives the path and the cause. */
const UNREADABLE = [
  /^warning: could not open directory '(.*)': ([^:]+)$/,
  /^error: (?:open|lstat|readlink)\("(.*)"\): ([^:]+)$/,
  /^(?!warning: |error: |fatal: |hint: )(.*): ([A-Z][a-z/ ]+)$/,
];

/** A path that vanished while git looked at it hides nothing. */
const VANISHED = /^(No such file or directory|Not a directory)$/;

/** Git skips what these lines concern, and may still exit 0. */
const SKIPPED = /^(error: |Ignoring path )/m;

const LOST_OBJECT =
  /bad (tree )?object|not a tree object|unable to read (tree|[0-9a-f]{40})|failed to unpack tree/i;

/** One run of git that has ended. */
export interface GitRun {
  command: string;
  cwd: string;
  exitCode: number | null;
  stderr: string;
}

function unreadablePath(stderr: string): Error | undefined {
  for (const line of stderr.split("\n")) {
    const [, path, cause] = UNREADABLE.map((form) => form.exec(line)).find(Boolean) ?? [];
    if (!path || !cause || VANISHED.test(cause)) continue;
    const message = `git cannot read "${oneLine(path)}" (${cause}), so a change there would not ` +
      "be seen: make it readable or, if it is no part of the project, have git ignore it";
    return new CountersignError("failed", "unreadable_path", message, { path });
  }
  return undefined;
}

/** The error for a run that failed. */
export function gitFailure({ command, cwd, exitCode, stderr }: GitRun): Error {
  if (/not a git repository|must be run in a work tree/.test(stderr)) {
    const message = `${cwd} is not in a git work tree: run "git init" there, or pass --cwd`;
    return new CountersignError("failed", "not_a_work_tree", message, { cwd });
  }
  const cause = oneLine(redactor([])(stderr).trim()) || `exit code ${exitCode}`;
  const message = LOST_OBJECT.test(stderr)
    ? `the repository in ${cwd} has lost files that the change is compared with, as when history ` +
      `is rewritten and pruned: fetch them again, or start a new task or review (git: ${cause})`
    : `git ${command} failed in ${cwd}: ${cause}`;
  return new CountersignError("failed", "git_failed", message, { command, exit_code: exitCode });
}

/** The error for a run that left something out, whatever its exit code. */
export function gitOmission(run: GitRun): Error | undefined {
  return unreadablePath(run.stderr) ?? (SKIPPED.test(run.stderr) ? gitFailure(run) : undefined);
}

/** The error for a git that did not start in `cwd`. */
export async function gitNotStarted(cwd: string): Promise<Error> {
  const info = await stat(cwd).catch(() => undefined);
  if (!info?.isDirectory()) {
    return new CountersignError("invalid", "no_such_folder", `${cwd} is not a folder`, { cwd });
  }
  const message = "git could not be started: install it and put it on the PATH";
  return new CountersignError("failed", "git_missing", message);
}
