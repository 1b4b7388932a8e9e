// Where definitions live on disk. Needs nothing but leave to read files.
import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { type Env, folderFrom, setting } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import type { Source } from "./snapshot.ts";

/** The folder of a project's definitions, below the folder that they apply to. */
export const PROJECT_FOLDER = ".agents/overseers";

/** The name under which `overseer init` writes the project file. */
export const PROJECT_FILE = "config.yaml";

/** The two kinds of definition, named as their folders are. */
export type Kind = "roles" | "profiles";

/** A file that should hold a definition. */
export interface DefinitionFile {
  /** How messages name it: its absolute path, or `COMMIT:PATH`. */
  path: string;
  /** Throws `invalid_file`. */
  read(): Promise<string>;
}

/** The definitions of one source. */
export interface Scope {
  source: Source;
  /** How messages name its folder. */
  folder: string;
  files(kind: Kind): Promise<DefinitionFile[]>;
  /** The files that are named like the project file. More than one is a mistake. */
  projectFiles(): Promise<DefinitionFile[]>;
  /** The folder that holds a project's `.agents`, from the git root. "" is the root itself. */
  owner(): Promise<string>;
}

/** Whether a name in the project's folder is that of the project file. */
export function isProjectFileName(name: string): boolean {
  return /^config\.ya?ml$/i.test(name);
}

/** Whether a name in a `kind` folder is a definition, and not a README or an editor's leavings. */
export function isDefinitionName(kind: Kind, name: string): boolean {
  const extension = kind === "roles" ? /\.md$/i : /\.ya?ml$/i;
  return extension.test(name) && !/^\.|^readme\.md$/i.test(name);
}

/** Only absence is passed over: a folder that cannot be read may hold what should be in force. */
function unlessAbsent(path: string): (error: unknown) => undefined {
  return (error) => {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw invalidFile({ path, message: `cannot be read: ${messageOf(error)}` });
  };
}

/** `cwd` and each folder above it, as far as the git root if there is one. */
async function ancestry(cwd: string): Promise<{ folders: string[]; gitRoot?: string }> {
  if (!(await stat(cwd).catch(unlessAbsent(cwd)))?.isDirectory()) {
    throw new CountersignError("invalid", "no_such_folder", `there is no folder ${cwd}`, { cwd });
  }
  const folders = [];
  for (let folder = await realpath(cwd);; folder = dirname(folder)) {
    folders.push(folder);
    const marker = join(folder, ".git");
    if (await stat(marker).catch(unlessAbsent(marker))) return { folders, gitRoot: folder };
    if (dirname(folder) === folder) return { folders };
  }
}

/** Whether `cwd` or a folder above it has a `.git`. Starts no process. */
export async function isInRepository(cwd: string): Promise<boolean> {
  return (await ancestry(cwd)).gitRoot !== undefined;
}

/** The nearest `.agents/overseers` at or above `cwd`, up to the git root. */
export async function findProjectFolder(cwd: string): Promise<string | undefined> {
  for (const folder of (await ancestry(cwd)).folders) {
    const path = join(folder, PROJECT_FOLDER);
    if ((await stat(path).catch(unlessAbsent(path)))?.isDirectory()) return path;
  }
}

/** The folder for new project files: the one in force, else one at the git root, else in `cwd`. */
export async function projectFolderToWrite(cwd: string): Promise<string> {
  const { folders, gitRoot } = await ancestry(cwd);
  return await findProjectFolder(cwd) ?? join(gitRoot ?? folders[0]!, PROJECT_FOLDER);
}

/** The folder of the user's own definitions, which need not exist. Undefined with no home. */
export function globalFolder(env: Env, cwd: string): string | undefined {
  const variable = "AGENT_OVERSEERS_HOME";
  if (![variable, "HOME", "USERPROFILE"].some((name) => setting(env, name))) return undefined;
  return resolve(cwd, folderFrom(env, variable, ".agent-overseers"));
}

/** The definitions in a folder on disk. */
export function folderScope(source: Source, folder: string): Scope {
  async function filesIn(
    parent: string,
    isWanted: (name: string) => boolean,
  ): Promise<DefinitionFile[]> {
    const names = await readdir(parent).catch(unlessAbsent(parent)) ?? [];
    const paths = names.filter(isWanted).sort().map((name) => join(parent, name));
    return paths.map((path) => ({ path, read: () => readUserFile(path) }));
  }
  async function owner(): Promise<string> {
    const { folders, gitRoot } = await ancestry(dirname(dirname(folder)));
    return gitRoot === undefined ? "" : pathInside(gitRoot, folders[0]!)!;
  }
  return {
    source,
    folder,
    files: (kind) => filesIn(join(folder, kind), (name) => isDefinitionName(kind, name)),
    projectFiles: () => filesIn(folder, isProjectFileName),
    owner,
  };
}
