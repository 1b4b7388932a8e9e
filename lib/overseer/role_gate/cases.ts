// A project's cases folder.
import { readdir, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathInside } from "../../base/paths.ts";
import { sha256 } from "../../base/digest.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { invalidFile, type Problem, suggest } from "../../base/user_files/problems.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { createFile } from "../config/add.ts";
import { projectFolderToWrite } from "../config/folders.ts";
import { ID_FORM, isId, stemOf } from "../config/schema.ts";
import { type Case, parseCase } from "./case_file.ts";

/** A case that is on disk. */
export interface SavedCase extends Case {
  name: string;
  path: string;
  /** Of its text, whatever the line ends. */
  digest: string;
}

/** The folder of the cases that `cwd` can see, which need not exist. */
export async function casesFolder(cwd: string): Promise<string> {
  return join(await projectFolderToWrite(cwd), "cases");
}

/** Tells the paths in a repository that hold cases: any project's, and where a link leads. */
export async function casePaths(root: string, folder: string): Promise<(path: string) => boolean> {
  const real = pathInside(root, await realpath(folder).catch(() => folder));
  return (path) =>
    /(^|\/)\.agents\/overseers\/cases(\/|$)/i.test(path) || !!real && path.startsWith(`${real}/`);
}

async function filesIn(folder: string): Promise<{ name: string; path: string }[]> {
  const names = await readdir(folder, { recursive: true }).catch((error) => {
    if (codeOf(error) === "ENOENT") return [];
    throw invalidFile({ path: folder, message: `cannot be read: ${messageOf(error)}` });
  });
  return names.filter((name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])\./.test(name)).sort()
    .map((name) => ({ name: stemOf(name).toLowerCase(), path: join(folder, name) }));
}

/** Every sound case, by name, and the mistakes in the others. */
export async function readCases(
  folder: string,
): Promise<{ cases: SavedCase[]; problems: Problem[] }> {
  const files = await filesIn(folder);
  const cases: SavedCase[] = [];
  const problems: Problem[] = [];
  for (const { name, path } of files) {
    try {
      if (files.some((other) => other.name === name && other.path !== path)) {
        throw invalidFile({ path, message: `two files have the name "${name}": rename one` });
      }
      const text = await readUserFile(path);
      cases.push({ name, path, digest: sha256(text), ...parseCase(text, path) });
    } catch (error) {
      if (codeOf(error) !== "invalid_file") throw error;
      problems.push(...(error as CountersignError).details.problems as Problem[]);
    }
  }
  return { cases, problems };
}

/** One Role's cases. Throws `invalid_file` if any case is broken, since it may be this Role's. */
export async function casesOf(role: string, folder: string): Promise<SavedCase[]> {
  const { cases, problems } = await readCases(folder);
  if (problems.length > 0) throw invalidFile(...problems);
  return cases.filter((saved) => saved.role === role);
}

function taken(name: string, path: string): CountersignError {
  const message = `there is a case "${name}" already, in ${path}: choose another name, ` +
    `or run "overseer case remove ${name}" first`;
  return new CountersignError("refused", "case_exists", message, { name, path });
}

/** Throws unless a new case may have this name. */
export async function requireFreeName(folder: string, name: string): Promise<void> {
  if (!isId(name)) {
    const message = `a case's name must be ${ID_FORM}, not "${oneLine(clip(name, 60))}"`;
    throw new CountersignError("invalid", "invalid_name", message, { name });
  }
  const holder = (await filesIn(folder)).find((file) => file.name === name);
  if (holder) throw taken(name, holder.path);
}

/** Writes a new case and returns its path. Nothing is ever overwritten. */
export async function writeCase(folder: string, name: string, text: string): Promise<string> {
  await requireFreeName(folder, name);
  const path = join(folder, `${name}.yaml`);
  if (!await createFile(path, text)) throw taken(name, path);
  return path;
}

/** Removes a case, sound or broken, and returns the path that it had. */
export async function removeCase(folder: string, name: string): Promise<string> {
  const files = await filesIn(folder);
  const [file, twin] = files.filter((file) => file.name === name.toLowerCase());
  if (!file) {
    const fix = files.length > 0 ? suggest(name, files.map(({ name }) => name)) : "it has none";
    const message = oneLine(`there is no case "${clip(name, 100)}" in ${folder}: ${fix}`);
    throw new CountersignError("invalid", "unknown_case", message, { name });
  }
  if (twin) {
    throw invalidFile({ path: file.path, message: `${twin.path} has this name too: delete one` });
  }
  await rm(file.path);
  return file.path;
}
