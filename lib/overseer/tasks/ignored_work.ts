// Files that a Worker made in its worktree and that git ignores. No diff or apply carries them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRemade } from "../git/hidden.ts";
import { gitRecords, shown } from "../git/private_git.ts";
import { statOf } from "../git/tracked.ts";
import type { Workspace } from "../git/workspace.ts";
import { setupOf } from "./setup.ts";
import type { Task } from "./task.ts";

/** The files at or under an ignored path, less what an install or a build makes. */
function filesAt(root: string, path: string): string[] {
  if (isRemade(path)) return [];
  if (!path.endsWith("/")) return [path];
  return readdirSync(join(root, path), { withFileTypes: true })
    .flatMap((entry) => filesAt(root, `${path}${entry.name}${entry.isDirectory() ? "/" : ""}`));
}

/** When the first setup that succeeded ended. A new worktree has no ignored file but from that. */
async function endOfSetup(task: Task): Promise<number> {
  const { attempt: latest } = await task.attempt();
  for (let attempt = 1; attempt <= latest; attempt++) {
    const run = await setupOf(task, attempt);
    if (run?.exit_code === 0) return Date.parse(run.ended_at);
  }
  return 0;
}

/** A copy may keep an old modification time, and Deno gives `ctime` in whole seconds. */
function changedAt(file: string): number {
  const info = statOf(file);
  return info ? Math.floor(Math.max(info.mtimeMs, info.ctimeMs)) : Infinity;
}

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [statOf(one), statOf(other)];
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size) return false;
  return readFileSync(one).equals(readFileSync(other));
}

/** The ignored files written in the worktree since setup, of which the work tree `copy` has no copy. */
export async function ignoredWork(
  task: Task,
  { root, privateGit }: Workspace,
  copy: string | undefined,
): Promise<string[]> {
  if (!existsSync(task.record.cwd)) return [];
  const list = ["ls-files", "-z", "-o", "-i", "--directory", "--exclude-standard"];
  const paths = (await gitRecords(list, privateGit.own)).map(shown);
  const since = await endOfSetup(task);
  return [...new Set(paths.flatMap((path) => filesAt(root, path)))]
    .filter((path) => changedAt(join(root, path)) > since)
    .filter((path) => !copy || !isSameFile(join(root, path), join(copy, path)))
    .sort();
}
