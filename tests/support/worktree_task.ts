// Tasks that a scripted Worker does in a worktree, and the commands about them.
import { join } from "node:path";
import { inProcess } from "./in_process.ts";
import { bash, inOrder } from "./oversight.ts";
import { scriptedProject } from "./scripted_agents.ts";

export const POEM = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";

/** Use as `using p = worktreeProject()`. `p.work(script)` has the Worker run a shell script. */
export function worktreeProject({ files, ...more } = {}) {
  let answers = [];
  const p = scriptedProject({
    files: { "poem.txt": POEM, ...files },
    worker: () => inOrder(...answers.splice(0, 1))({ turn: 0 }),
    ...more,
  });
  const cli = (...args) => inProcess(p.s, args, { cwd: p.repo.dir });
  return {
    ...p,
    async work(script, request = {}) {
      answers = [bash(script)];
      const { json, code } = await p.run({ worktree: true, ...request });
      return { id: json.task_id, dir: json.cwd, json, code };
    },
    goOn(id, script, commands) {
      answers = [bash(script)];
      return p.follow(id, "Go on.", commands);
    },
    delegate: (...args) => cli("delegate", ...args),
    prune: (...args) => cli("overseer", "prune", ...args),
    read: (path) => Deno.readTextFileSync(p.repo.path(path)),
    /** Git's own id of all the files in a checkout. It stages them. */
    treeIn(dir) {
      p.repo.git("-C", dir, "add", "-A");
      return p.repo.git("-C", dir, "write-tree");
    },
    folderOf: (id) => join(p.tasks, id),
  };
}

/** A shell command with which a Worker commits all that it has changed. */
export const COMMIT =
  "git add -A && git -c user.name=W -c user.email=w@example.com commit -qm Work";
