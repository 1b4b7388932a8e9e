// Which folder a Session works in.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { git } from "../git/git.ts";
import type { SessionCall } from "./calls.ts";

async function placeOf(cwd: string, env: Env): Promise<{ root: string; repository: string }> {
  const answer = await git(["rev-parse", "--show-toplevel", "--git-common-dir"], { cwd, env });
  const [root = "", repository = ""] = answer.split("\n");
  return { root, repository: await realpath(resolve(cwd, repository)) };
}

/**
 * The folder in which the Session was started, wherever the agent's `cd` has gone.
 * The one exception is another work tree of the same repository, which a host can move a Session to.
 */
export async function workFolderOf({ project, cwd }: SessionCall, env: Env): Promise<string> {
  const started = await realpath(project);
  if (cwd === project) return started;
  const places = await Promise.all([placeOf(started, env), placeOf(cwd, env)]).catch(() => []);
  const [home, here] = places;
  const moved = home && here && here.repository === home.repository && here.root !== home.root;
  return moved ? here.root : started;
}
