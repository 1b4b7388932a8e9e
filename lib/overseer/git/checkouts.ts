// Which checkout a folder is in, and which other one its installed packages may point to.
import { basename, dirname, resolve } from "node:path";
import { git, type GitOptions } from "./git.ts";

/** One checkout of a project, among others. */
export interface Checkouts {
  /** The top folder of this checkout. */
  root: string;
  /** The checkouts that it was made from, nearest first. */
  elsewhere: string[];
}

/** For a linked worktree, `elsewhere` is the main checkout. A folder outside git is its own root. */
export async function checkoutsAt(place: GitOptions): Promise<Checkouts> {
  const answer = await git(["rev-parse", "--show-toplevel", "--git-common-dir"], place)
    .catch(() => "");
  const [root, commonDir] = answer.split("\n");
  if (!root || !commonDir) return { root: place.cwd, elsewhere: [] };
  const gitDir = resolve(place.cwd, commonDir);
  const isLinked = basename(gitDir) === ".git" && dirname(gitDir) !== root;
  return { root, elsewhere: isLinked ? [dirname(gitDir)] : [] };
}
