// Whether removing a task's worktree would lose work.
import { existsSync } from "node:fs";
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import { counted } from "../../../base/text/counted.ts";
import { bringChange } from "../../git/bring.ts";
import { gitRoot } from "../../git/git.ts";
import { worktreeIsMerged } from "../../git/worktree_removal.ts";
import { somePaths } from "../../review/pass_conditions.ts";
import { applicationsOf } from "../../tasks/apply.ts";
import { ignoredWork } from "../../tasks/ignored_work.ts";
import type { Task } from "../../tasks/task.ts";
import { originOf, type Work, workOf } from "../../tasks/work.ts";

/** Whether the work was applied, merged with git, or brought into the user's files by hand. */
async function isTaken(task: Task, { workspace, from, to }: Work, env: Env): Promise<boolean> {
  if ((await applicationsOf(task)).some(({ tree }) => tree === to)) return true;
  const { cwd, branch } = task.record;
  if (existsSync(cwd) && await worktreeIsMerged({ cwd, env }, branch!)) return true;
  const origin = await originOf(task, env);
  if (!origin) return false;
  const trees = { base: from, theirs: to };
  const rest = await bringChange({ source: workspace, trees, cwd: origin, env, dryRun: true });
  return rest.changes.length + rest.conflicts.length === 0;
}

/** What only this task holds, in a few words, or nothing. What cannot be read counts as work. */
export async function unappliedWork(task: Task, env: Env): Promise<string | undefined> {
  if (task.record.branch === null) return undefined;
  try {
    const work = await workOf(task, env);
    const { workspace, from, to } = work;
    if (from !== to && !await isTaken(task, work, env)) {
      const files = counted((await workspace.changes(from, to)).length, "file");
      return `its change to ${files} was not applied`;
    }
    const origin = await originOf(task, env).catch(() => undefined);
    const copy = origin && await gitRoot({ cwd: origin, env }).catch(() => undefined);
    const ignored = await ignoredWork(task, workspace, copy);
    if (ignored.length > 0) return `it holds new files that git ignores: ${somePaths(ignored)}`;
  } catch (error) {
    return `it may hold work, which cannot be read: ${messageOf(error)}`;
  }
}
