// Installs a host's hooks, for one project or for all of a user's.
import { join, resolve } from "node:path";
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import { pathInside } from "../../../base/paths.ts";
import { projectFolderToWrite } from "../../config/folders.ts";
import { allNamed, readProjectFile } from "../../config/project_file.ts";
import { gitRoot } from "../../git/git.ts";
import type { HookedHost } from "../../session/host.ts";
import { NO_VERIFY } from "./health.ts";
import { type Installing, overseerProgram } from "./program.ts";

const NOT_PORTABLE =
  '"overseer" is not on the PATH, so the hooks name this copy of it by its full path. ' +
  "To share them, install the package globally or in the project, and run this again.";

/** Whose hooks: those of the project around `cwd`, or the user's own. */
export interface HooksTarget {
  cwd: string;
  env: Env;
  user: boolean;
}

/** What installing did. */
export interface Installed {
  file: string;
  changed: boolean;
  program: string;
  warnings: string[];
  /** What the person does next, in sentences. */
  nextSteps: string[];
}

/** The project is the folder that holds `.agents`, else the git root. */
async function placeOf(
  host: HookedHost,
  { cwd, env, user }: HooksTarget,
): Promise<{ file: string; project?: Installing["project"] }> {
  if (user) return { file: resolve(cwd, (await host.hooks.setup()).userFile(env)) };
  const folder = resolve(await projectFolderToWrite(cwd), "..", "..");
  const fromRoot = pathInside(await gitRoot({ cwd, env }), folder) ?? "";
  return { file: join(folder, host.projectFile), project: { folder, fromRoot } };
}

/** What in the project file would keep the hooks from running the tests. */
async function projectFileWarnings(cwd: string, env: Env): Promise<string[]> {
  try {
    const file = await readProjectFile({ cwd, env });
    return allNamed(file?.keys ?? {}, "verify").length === 0 ? [`${NO_VERIFY}.`] : [];
  } catch (error) {
    return [`Nothing is reviewed until you fix the project file. ${messageOf(error)}`];
  }
}

/** Adds a host's hooks, or updates them. `self` is the words that start this `countersign`. */
export async function installHost(
  host: HookedHost,
  target: HooksTarget & { self: readonly string[] },
): Promise<Installed> {
  const { env, self } = target;
  const setup = await host.hooks.setup();
  const { file, project } = await placeOf(host, target);
  const { projectVariable, onlyFromTheTop } = setup;
  const { program, portable } = await overseerProgram({ projectVariable, env, project, self });
  const { changed, warnings } = await setup.install(file, program);
  if (!portable) warnings.push(NOT_PORTABLE);
  if (project) warnings.push(...await projectFileWarnings(project.folder, env));
  const nextSteps = [setup.nextStep, ...project && onlyFromTheTop ? [`${onlyFromTheTop}.`] : []];
  return { file, changed, program, warnings, nextSteps };
}

/** Takes a host's hooks out. */
export async function uninstallHost(
  host: HookedHost,
  target: HooksTarget,
): Promise<{ file: string; changed: boolean }> {
  const { file } = await placeOf(host, target);
  return { file, changed: await (await host.hooks.setup()).uninstall(file) };
}
