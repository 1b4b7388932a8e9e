// A first look at a large work tree reads every file. A question's task is removed, so the Session
// keeps that task's private git index for its next one. Losing it costs only time.
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { removeFolder } from "../../platform/scratch.ts";

/** The folder that a `Workspace` makes in its state folder. */
const GIT_STATE = "git";

/** Moves a workspace's state from one folder to another, if there is any. */
export async function moveGitState(from: string, to: string): Promise<void> {
  await rename(join(from, GIT_STATE), join(to, GIT_STATE)).catch(() => {});
}

/** Removes the state that a Session's folder holds. */
export function dropGitState(folder: string): Promise<void> {
  return removeFolder(join(folder, GIT_STATE));
}
