// Files that git-crypt and its like encrypt in commits.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import { git } from "./git.ts";
import { gitRecords, type PrivateGit, type RawPath, shown, withIndex } from "./private_git.ts";

const ENCRYPTING_FILTER = /^(git-?crypt|transcrypt|crypt|sops)/;

/**
 * Those of `paths` that `tree`'s `.gitattributes` has encrypted in commits, and so are plain only
 * on this disk. The work tree's attributes do not count: a change could hide behind them.
 */
export async function encryptedPaths(
  privateGit: PrivateGit,
  tree: string,
  paths: readonly RawPath[],
): Promise<string[]> {
  const index = join(privateGit.dir, `index.${newId()}`);
  try {
    const options = withIndex(privateGit.own, index);
    await git(["read-tree", tree], options);
    const answers = await gitRecords(
      ["check-attr", "--cached", "-z", "--stdin", "filter"],
      options,
      paths,
    );
    return answers.filter((path, at) =>
      at % 3 === 0 && ENCRYPTING_FILTER.test(answers[at + 2]!) &&
      !/(^|\/)\.gitattributes$/.test(path)
    ).map(shown);
  } finally {
    await rm(index, { force: true });
  }
}

/** The files of `tree` that it has encrypted in commits. */
export async function encryptedIn(privateGit: PrivateGit, tree: string): Promise<string[]> {
  const paths = await gitRecords(
    ["ls-tree", "-r", "-z", "--name-only", "--end-of-options", tree],
    privateGit.own,
  );
  return paths.some((path) => path.endsWith(".gitattributes"))
    ? encryptedPaths(privateGit, tree, paths)
    : [];
}
