// How a hook entry names `overseer`, so that the host finds it wherever the agent has gone.
import { access, constants } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { shellCommand } from "../../../base/text/escape.ts";

const IN_PROJECT = "node_modules/.bin/overseer";

/** Where the entries are to go, and what is installing them. */
export interface Installing {
  /** The variable in which hooks are given the project's folder. With none, git is asked. */
  projectVariable?: string;
  env: Env;
  /** The project's folder, and the same from the git root. Undefined for the user's own settings. */
  project?: { folder: string; fromRoot: string };
  /** The words that start this very `countersign`. */
  self: readonly string[];
}

function canRun(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(() => true, () => false);
}

/** The PATH as a host will have it, without the folders that `npx` and `npm run` add for one call. */
function lastingPath(env: Env): string[] {
  const folders = (env.PATH ?? "").split(delimiter);
  return folders.filter((folder) => isAbsolute(folder) && !/node_modules[\\/]\.bin/.test(folder));
}

/** Whether a program is on the {@link lastingPath}. */
export async function isOnPath(program: string, env: Env): Promise<boolean> {
  const found = await Promise.all(lastingPath(env).map((folder) => canRun(join(folder, program))));
  return found.includes(true);
}

/** The shell's words for `overseer`, and whether they also work on a colleague's machine. */
export async function overseerProgram(
  { projectVariable, env, project, self }: Installing,
): Promise<{ program: string; portable: boolean }> {
  if (project && await canRun(join(project.folder, IN_PROJECT))) {
    // A hook may run wherever the agent's last `cd` went.
    const program = projectVariable
      ? `"$${projectVariable}"/${IN_PROJECT}`
      : `"$(git rev-parse --show-toplevel)"/${
        shellCommand([join(project.fromRoot, "node_modules")])
      }/.bin/overseer`;
    return { program, portable: true };
  }
  if (await isOnPath("overseer", env)) return { program: "overseer", portable: true };
  return { program: shellCommand([...self, "overseer"]), portable: false };
}

/** Whether the program of a hook entry is there. The entry comes from a file, so it is never run. */
export async function canStart(
  program: string,
  { project, env }: { project: string; env: Env },
): Promise<boolean> {
  if (program.includes("node_modules") && program.startsWith('"$')) {
    return canRun(join(project, IN_PROJECT));
  }
  const words = program.match(/'[^']*'|\S+/g)!.map((word) => word.replace(/^'|'$/g, ""));
  if (!isAbsolute(words[0]!)) return isOnPath(words[0]!, env);
  const present = words.filter(isAbsolute).map((path) =>
    access(path).then(() => true, () => false)
  );
  return !(await Promise.all(present)).includes(false);
}
