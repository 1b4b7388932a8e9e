// A repository's pre-commit hook. Only a hook that Countersign wrote is ever replaced or removed.
import { chmod, lstat, readFile, realpath, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CountersignError, messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { writeWhole } from "../../platform/whole_file.ts";
import { git, type GitOptions, gitRoot } from "./git.ts";

const HEADER =
  '#!/bin/sh\n# Written by "overseer install git". "overseer uninstall git" removes it.\n';
/** What follows the header in a hook that nobody has added to. */
const OUR_LINE = /^exec .* pre-commit( --cwd .*)?\n$/;

/** The pre-commit hook that git would run. */
export interface CommitHook {
  file: string;
  /** Whether its folder lies outside the repository, so that other repositories may use it too. */
  isShared: boolean;
  /** Undefined if there is no hook. A link, or what cannot be read, is "". */
  text: string | undefined;
}

/** Finds the hook, in the folder that `core.hooksPath` names if it names one. */
export async function findCommitHook(options: GitOptions): Promise<CommitHook> {
  const root = await gitRoot(options);
  const top = { ...options, cwd: root };
  const gitFolder = await realpath(
    resolve(root, await git(["rev-parse", "--git-common-dir"], top)),
  );
  // The last value is our own, which keeps hooks from running in the commands that we start.
  const values = await git(["config", "--path", "--get-all", "core.hooksPath"], top);
  const folder = resolve(root, values.split("\n").at(-2) || join(gitFolder, "hooks"));
  const real = await realpath(folder).catch(() => folder);
  const isShared = [root, gitFolder].every((own) => pathInside(own, real) === undefined);

  const file = join(folder, "pre-commit");
  const info = await lstat(file).catch(() => undefined);
  const text = info?.isFile() ? await readFile(file, "utf8").catch(() => "") : info && "";
  return { file, isShared, text };
}

function isOurs(text: string): boolean {
  return text.startsWith(HEADER) && OUR_LINE.test(text.slice(HEADER.length));
}

/** Whether a hook that is not ours already has a line that calls Countersign. */
export function callsOverseer({ text = "" }: CommitHook): boolean {
  return /^[^#\n]*\boverseer\S* pre-commit\b/m.test(text);
}

/** Makes `command` the hook, and tells whether that changed anything. Throws `hook_exists`. */
export async function writeCommitHook(hook: CommitHook, command: string): Promise<boolean> {
  const { file, isShared, text } = hook;
  const isAnothers = text !== undefined && !isOurs(text);
  if (isAnothers && callsOverseer(hook)) return false;
  if (isAnothers || isShared) {
    const why = isAnothers
      ? `${file} is already there`
      : `core.hooksPath names ${dirname(file)}, which other repositories may use too`;
    const line = `${command} || exit`;
    const message = `no hook was written, as ${why}. ` +
      `Add this line to your own pre-commit hook, or to your hook manager:\n\n  ${line}`;
    throw new CountersignError("refused", "hook_exists", message, { file, line });
  }
  const wanted = `${HEADER}exec ${command}\n`;
  // Half a hook would let every commit through.
  await writeWhole(file, wanted, { mode: 0o755 }).catch((error) => {
    const message = `no hook was written to ${file}: ${messageOf(error)}`;
    throw new CountersignError("failed", "cannot_write", message, { path: file });
  });
  await chmod(file, 0o755);
  return text !== wanted;
}

/** Removes the hook if it is wholly ours, and tells whether it did. */
export async function removeCommitHook({ file, text }: CommitHook): Promise<boolean> {
  if (text === undefined || !isOurs(text)) return false;
  await rm(file);
  return true;
}
