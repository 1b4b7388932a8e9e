// A project's definitions as a git commit has them, so that a change cannot rewrite its reviewer.
import { posix } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { checkSize, decodeUserFile } from "../../base/user_files/text_file.ts";
import { git, gitBytes, type GitOptions } from "../git/git.ts";
import {
  type DefinitionFile,
  isDefinitionName,
  isProjectFileName,
  PROJECT_FOLDER,
  type Scope,
} from "./folders.ts";

/** The object that git knows as `name`, through any links inside the commit. Errors say `path`. */
async function lookUp(
  name: string,
  path: string,
  place: GitOptions,
): Promise<{ id: string; type: string; size: number } | undefined> {
  if (/[\r\n]/.test(name)) throw invalidFile({ path, message: "the name holds a line break" });
  const args = ["cat-file", "--batch-check", "--follow-symlinks"];
  const answer = await git(args, { ...place, input: `${name}\n` });
  const [, id, type = "", size] = /^([0-9a-f]{40,}) (\w+) (\d+)$/.exec(answer) ?? [];
  if (id) return { id, type, size: Number(size) };
  if (!/^(symlink|dangling|loop) \d+\n/.test(answer)) return undefined;
  const message = "this is a link to something that is not in the commit: commit a copy instead";
  throw invalidFile({ path, message });
}

/** The nearest `.agents/overseers` at or above `cwd` in a commit, if the commit has one. */
export async function commitScope(commit: string, place: GitOptions): Promise<Scope | undefined> {
  const root = await lookUp(`${commit}^{tree}`, commit, place);
  if (!root) {
    const message = `there is no commit "${commit}" to read Roles from: ` +
      `check the name, fetch it or, in a new repository, commit \`${PROJECT_FOLDER}\` first`;
    throw new CountersignError("failed", "unknown_commit", message, { commit });
  }
  const shown = (path: string): string => `${commit.replace(/^(\w{12})\w{28,}$/, "$1")}:${path}`;
  const at = (path: string) => lookUp(`${root.id}:${path}`, shown(path), place);

  async function read(path: string): Promise<string> {
    const file = await at(path);
    if (file?.type !== "blob") {
      throw invalidFile({ path: shown(path), message: "this is not a file" });
    }
    checkSize(file.size, shown(path));
    return decodeUserFile(await gitBytes(["cat-file", "blob", file.id], place), shown(path));
  }
  async function filesIn(
    folder: string,
    isWanted: (name: string) => boolean,
  ): Promise<DefinitionFile[]> {
    const tree = await at(folder);
    if (tree?.type !== "tree") return [];
    const names = await git(["ls-tree", "--full-tree", "--name-only", "-z", tree.id], place);
    const paths = names.split("\0").filter(isWanted).sort().map((name) => `${folder}/${name}`);
    return paths.map((path) => ({ path: shown(path), read: () => read(path) }));
  }

  const prefix = await git(["rev-parse", "--show-prefix"], place);
  const parts = prefix.split("/").slice(0, -1);
  for (let depth = parts.length; depth >= 0; depth--) {
    const owner = parts.slice(0, depth).join("/");
    const folder = posix.join(owner, PROJECT_FOLDER);
    if ((await at(folder))?.type !== "tree") continue;
    return {
      source: "project",
      folder: shown(folder),
      files: (kind) => filesIn(`${folder}/${kind}`, (name) => isDefinitionName(kind, name)),
      projectFiles: () => filesIn(folder, isProjectFileName),
      owner: () => Promise.resolve(owner),
    };
  }
  return undefined;
}
