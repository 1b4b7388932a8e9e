// Takes a worktree and its branch out of a repository, and never loses a commit.
import { renameFile, unlessMissing } from "../../platform/whole_file.ts";
import { git, type GitOptions } from "./git.ts";

/** Whether every commit up to `tip` is also on a branch other than `branch`, here or on a remote. */
async function isOnOtherBranches(tip: string, branch: string, place: GitOptions): Promise<boolean> {
  const others = ["--not", `--exclude=${branch}`, "--branches", "--remotes"];
  return await git(["rev-list", "--max-count=1", tip, ...others, "--"], place) === "";
}

/** Whether all in the worktree at `place` is committed, and another branch has those commits. */
export async function worktreeIsMerged(place: GitOptions, branch: string): Promise<boolean> {
  const status = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"];
  return await git(status, place) === "" && isOnOtherBranches("HEAD", branch, place);
}

/**
 * Takes a worktree out of the repository at `place`. A locked one is an error. Its files are left
 * in `PATH.removed`, for the caller to delete.
 * Its branch goes too, unless that has commits of its own. Returns whether the branch is left.
 */
export async function removeWorktree(
  { path, branch }: { path: string; branch: string },
  place: GitOptions,
): Promise<boolean> {
  const listed = (await git(["worktree", "list", "--porcelain"], place)).split("\n");
  if (listed.includes(`worktree ${path}`)) {
    // Half a worktree, left by a kill, would look like work that deletes files.
    const aside = `${path}.removed`;
    await unlessMissing(renameFile(path, aside));
    await git(["worktree", "remove", "--force", path], place).catch(async (error) => {
      await unlessMissing(renameFile(aside, path));
      throw error;
    });
  }
  const ref = `refs/heads/${branch}`;
  if (await git(["for-each-ref", ref], place) === "") return false;
  if (!await isOnOtherBranches(ref, branch, place)) return true;
  // Git refuses to delete a branch that is checked out somewhere else.
  return git(["branch", "--delete", "--force", branch], place).then(() => false, () => true);
}
