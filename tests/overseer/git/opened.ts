import { Workspace } from "../../../lib/overseer/git/workspace.ts";
import { repository } from "../../support/git.ts";

/** A workspace on `dir`, with its state under `state` in the scratch folder. */
export function open(s, dir, state = "state", env = {}) {
  return Workspace.open({ cwd: dir, stateDir: s.path(state), env: { ...s.env, ...env } });
}

/** A repository at the start of a task. `changed()` lists "status path" since then. */
export async function started(s, files, prepare = (_repo) => {}) {
  const repo = repository(s, files);
  prepare(repo);
  const workspace = await open(s, repo.dir);
  const start = await workspace.currentTree();
  async function changed(from = start) {
    const changes = await workspace.changes(from, await workspace.currentTree());
    return changes.map(({ status, path }) => `${status} ${path}`);
  }
  async function diff(options?) {
    return workspace.diff(start, await workspace.currentTree(), options);
  }
  return { repo, workspace, start, changed, diff };
}
