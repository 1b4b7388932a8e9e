// Differences between a commit and the files on disk that are nobody's change.
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import type { Change } from "./changes.ts";
import { gitMaybe, type GitOptions } from "./git.ts";
import { gitRecords, shown } from "./private_git.ts";

/** The tag that `git ls-files -t` gives each tracked path. `root.cwd` is the top of the work tree. */
async function tagsOf(root: GitOptions): Promise<Map<string, string>> {
  const records = await gitRecords(["ls-files", "-z", "-t"], root);
  return new Map(records.map((record) => [shown(record.slice(2)), record[0]!]));
}

/** Whether there is no change but empty untracked files, as `review > report.md` makes one. */
export async function isNothing(changes: readonly Change[], root: GitOptions): Promise<boolean> {
  const isNewAndEmpty = ({ status, added, binary }: Change) =>
    status === "added" && added === 0 && !binary;
  if (!changes.every(isNewAndEmpty)) return false;
  const tags = await tagsOf(root);
  return changes.every(({ path }) => !tags.has(path));
}

/** Throws `sparse_checkout` if files look deleted only because they are not checked out. */
export async function requireWhole(changes: readonly Change[], root: GitOptions): Promise<void> {
  const gone = changes.flatMap(({ status, path, oldPath }) =>
    oldPath ?? (status === "deleted" ? path : [])
  );
  if (gone.length === 0) return;
  if (await gitMaybe(["config", "--bool", "core.sparseCheckout"], root) !== "true") return;
  const tags = await tagsOf(root);
  const path = gone.find((each) => tags.get(each) === "S");
  if (path === undefined) return;
  const message = `this sparse checkout leaves out files, such as ${oneLine(path)}, that would ` +
    'count as deleted: run "git sparse-checkout disable", or use a full checkout';
  throw new CountersignError("failed", "sparse_checkout", message, { path });
}
