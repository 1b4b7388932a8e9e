// A copy of the user's work tree in a scratch folder, whose files can be swapped for another tree's.
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { foldersAbove, pathInside } from "../../base/paths.ts";
import { makeScratch, removeFolder } from "../../platform/scratch.ts";
import { runProcess } from "../../platform/child.ts";
import { copyIgnored, leaveOut, replaceFolder } from "./copy_ignored.ts";
import { listIgnored } from "./dependencies.ts";
import { commitOf, git, type GitOptions } from "./git.ts";
import { differences, outwaitCaches } from "./mixed_tree.ts";
import { gitPath, gitRecords, type PrivateGit, shown } from "./private_git.ts";

const MOST_NEIGHBOURS = 1000;

/** Tests may ask git for a version or a list of files, so the copy is a repository of its own. */
async function initRepository({ user, dir }: PrivateGit, root: string): Promise<void> {
  const [format, head, refs, shallow] = await Promise.all([
    git(["rev-parse", "--show-object-format"], user),
    commitOf("HEAD", user),
    git(["for-each-ref", "--format=%(objectname) %(refname)"], user),
    gitPath("shallow", user),
  ]);
  const gitDir = join(root, ".git");
  await mkdir(join(gitDir, "refs"), { recursive: true });
  await mkdir(join(gitDir, "objects", "info"), { recursive: true });
  const files = {
    HEAD: head ?? "ref: refs/heads/main",
    config: `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}`,
    "objects/info/alternates": join(dir, "objects"),
    "packed-refs": refs,
  };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(gitDir, name), text && `${text}\n`);
  }
  if (existsSync(shallow)) await copyFile(shallow, join(gitDir, "shallow"));
}

/** Links all that lies beside the project, and beside each folder above it, so that `../x` is found. */
async function linkNeighbours(original: string, copy: string, scratch: string): Promise<void> {
  const parent = dirname(original);
  if (parent === original) return;
  for (const name of (await readdir(parent).catch(() => [])).slice(0, MOST_NEIGHBOURS)) {
    const path = join(parent, name);
    if (path !== original && path !== scratch) await symlink(path, join(dirname(copy), name));
  }
  await linkNeighbours(parent, dirname(copy), scratch);
}

/** The folders that git neither tracks nor ignores. A test may need one, though it is empty. */
async function untrackedFolders({ user }: PrivateGit): Promise<string[]> {
  const listed = await gitRecords(["ls-files", "-zo", "--directory", "--exclude-standard"], user);
  const folders = listed.map(shown).filter((path) => path.endsWith("/"));
  for (let at = 0; at < Math.min(folders.length, MOST_NEIGHBOURS); at++) {
    const entries = await readdir(join(user.cwd, folders[at]!), { withFileTypes: true })
      .catch(() => []);
    const inner = entries.filter((entry) => entry.isDirectory() && entry.name !== ".git");
    folders.push(...inner.map(({ name }) => `${folders[at]}${name}/`));
  }
  return folders;
}

/** The root, and its name through the link by which the shell entered it, if there is one. */
async function namesOf({ user: { cwd: root, env: { PWD = "" } } }: PrivateGit): Promise<string[]> {
  for (let path = PWD; path.startsWith("/") && path !== "/"; path = dirname(path)) {
    if (path !== root && await realpath(path).catch(() => "") === root) return [root, path];
  }
  return [root];
}

/** Poetry names its environment after the project's path, and would make an empty one for a copy. */
async function poetryEnvironment(cwd: string, env: Env): Promise<string | undefined> {
  const manifest = await readFile(join(cwd, "pyproject.toml"), "utf8").catch(() => "");
  const isPoetry = manifest.includes("[tool.poetry") || existsSync(join(cwd, "poetry.lock"));
  if (!isPoetry || env.VIRTUAL_ENV) return undefined;
  const answer = await runProcess("poetry", ["env", "info", "--path"], { cwd, env })
    .catch(() => undefined);
  return answer?.code === 0 ? Buffer.from(answer.stdout).toString().trim() : undefined;
}

/** A copy in which nothing leads to the original. Whoever makes one removes it. */
export class ScratchCheckout {
  /** The top folder of the copy. Its path ends as the original's does. */
  readonly root: string;
  readonly #privateGit: PrivateGit;
  readonly #folder: string;
  readonly #names: readonly string[];
  /** Runs git on the copy's files, with the private git directory's settings and objects. */
  readonly #git: GitOptions;
  /** The ignored files that the copy started with. */
  #given = new Set<string>();
  #untrackedFolders: string[] = [];
  #tree: string | undefined;

  private constructor(privateGit: PrivateGit, folder: string, names: readonly string[]) {
    this.root = join(folder, "copy", privateGit.user.cwd);
    this.#privateGit = privateGit;
    this.#folder = folder;
    this.#names = names;
    const gitEnv = { GIT_WORK_TREE: this.root, GIT_INDEX_FILE: join(folder, ".index") };
    this.#git = {
      ...privateGit.own,
      cwd: this.root,
      gitEnv: { ...privateGit.own.gitEnv, ...gitEnv },
    };
  }

  /** Makes a copy that holds `tree`, and the work tree's ignored files but those that fit `noCopy`. */
  static async make(
    privateGit: PrivateGit,
    tree: string,
    noCopy: readonly string[] = [],
  ): Promise<ScratchCheckout> {
    const names = await namesOf(privateGit);
    const copy = new ScratchCheckout(privateGit, await makeScratch("copy"), names);
    try {
      await copy.#fill(tree, noCopy);
      return copy;
    } catch (error) {
      await copy.remove();
      throw error;
    }
  }

  async #fill(tree: string, noCopy: readonly string[]): Promise<void> {
    const { cwd: from, env, signal } = this.#privateGit.user;
    const holdsOurOwn = (path: string) =>
      [this.#folder, this.#privateGit.dir].some((own) => pathInside(join(from, path), own));
    const ignored = (await listIgnored(this.#privateGit)).filter((path) => !holdsOurOwn(path));
    const paths = await leaveOut(from, ignored, noCopy);
    await initRepository(this.#privateGit, this.root);
    await linkNeighbours(from, this.root, this.#folder);
    await copyIgnored({ from, names: this.#names, to: this.root, paths, env, signal });
    this.#given = new Set(paths);
    this.#untrackedFolders = await untrackedFolders(this.#privateGit);
    await this.#checkOut(tree);
  }

  async #checkOut(tree: string): Promise<void> {
    for (const path of this.#untrackedFolders) {
      // One of the trees may have a file in its place.
      await mkdir(join(this.root, path), { recursive: true }).catch(() => {});
    }
    await git(["read-tree", "--reset", "-u", tree], this.#git);
    await copyFile(join(this.#folder, ".index"), join(this.root, ".git", "index"));
    this.#tree = tree;
  }

  /** Swaps the files for those of `tree`, and removes what the last run left among them. */
  async switchTo(tree: string): Promise<void> {
    const holders = new Set([...this.#given].flatMap(foldersAbove));
    const isGiven = (path: string) =>
      holders.has(path) || [path, ...foldersAbove(path)].some((each) => this.#given.has(each));
    const untracked = await gitRecords(["ls-files", "-z", "-o", "--directory"], this.#git);
    for (const path of untracked.map((raw) => shown(raw).replace(/\/$/, ""))) {
      if (!isGiven(path)) await removeFolder(join(this.root, path));
    }
    await outwaitCaches(this.root, await differences(this.#privateGit, this.#tree!, tree));
    await this.#checkOut(tree);
  }

  /** A command or a path, with the original's folder replaced by the copy's. */
  translate(text: string): string {
    return replaceFolder(text, this.#names, this.root);
  }

  /** The user's environment, for a command that runs in the original's folder `cwd`. */
  async environment(env: Env, cwd: string): Promise<Env> {
    const poetry = await poetryEnvironment(cwd, env);
    const entries = Object.entries({ ...env, ...poetry && { VIRTUAL_ENV: poetry } });
    const translated: Env = Object.fromEntries(
      entries.map(([name, value]) => [name, value && this.translate(value)]),
    );
    // In a build folder that it shared, Cargo would later take the copy's build for the user's.
    const crate = [this.root, this.translate(cwd)]
      .find((folder) => existsSync(join(folder, "Cargo.toml")));
    const target = translated.CARGO_TARGET_DIR;
    const isShared = target ? pathInside(this.root, target) === undefined : crate !== undefined;
    if (!isShared) return translated;
    return { ...translated, CARGO_TARGET_DIR: join(crate ?? this.root, "target") };
  }

  /** Removes the copy. What cannot be removed now is swept up by a later process. */
  async remove(): Promise<void> {
    const options = { env: { PATH: "/usr/bin:/bin" } };
    // `rm` is several times as fast as Node over many small files.
    await runProcess("rm", ["-rf", this.#folder], options).catch(() => {});
    await removeFolder(this.#folder).catch(() => {});
  }
}
