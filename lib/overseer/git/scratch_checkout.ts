// A copy of the user's work tree in a scratch folder, whose files can be swapped for another tree's.
import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { pathInside } from "../../base/paths.ts";
import { makeScratch, removeFolder } from "../../platform/scratch.ts";
import { runProcess } from "../../platform/child.ts";
import { copyIgnored, replaceFolder } from "./copy_ignored.ts";
import { commitOf, git, type GitOptions } from "./git.ts";
import { gitPath, gitRecords, type Shadow, shown } from "./private_git.ts";

/** Tests may ask git for a version or a list of files, so the copy is a repository of its own. */
async function initRepository({ user, dir }: Shadow, root: string): Promise<void> {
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

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

/** A copy in which nothing leads to the original. Whoever makes one removes it. */
export class ScratchCheckout {
  /** The top folder of the copy. It has the same name as the original. */
  readonly root: string;
  readonly #shadow: Shadow;
  readonly #folder: string;
  /** Runs git on the copy's files, with the shadow's settings and objects. */
  readonly #git: GitOptions;
  /** The untracked files that the copy started with. */
  #given = new Set<string>();

  private constructor(shadow: Shadow, folder: string) {
    this.root = join(folder, basename(shadow.user.cwd) || "root");
    this.#shadow = shadow;
    this.#folder = folder;
    const gitEnv = { GIT_WORK_TREE: this.root, GIT_INDEX_FILE: join(folder, ".index") };
    this.#git = { ...shadow.own, cwd: this.root, gitEnv: { ...shadow.own.gitEnv, ...gitEnv } };
  }

  /** Makes a copy that holds `tree`, and the work tree's `ignored` files. */
  static async make(
    shadow: Shadow,
    tree: string,
    ignored: readonly string[],
  ): Promise<ScratchCheckout> {
    const copy = new ScratchCheckout(shadow, await makeScratch("copy"));
    try {
      await copy.#fill(tree, ignored);
      return copy;
    } catch (error) {
      await copy.remove();
      throw error;
    }
  }

  async #fill(tree: string, ignored: readonly string[]): Promise<void> {
    const { cwd: from, env, signal } = this.#shadow.user;
    const holdsOurOwn = (path: string) =>
      [this.#folder, this.#shadow.dir].some((own) => pathInside(join(from, path), own));
    const paths = ignored.filter((path) => !holdsOurOwn(path));
    await initRepository(this.#shadow, this.root);
    await copyIgnored({ from, to: this.root, paths, env, signal });
    await this.#checkOut(tree);
    this.#given = new Set(paths);
  }

  async #checkOut(tree: string): Promise<void> {
    await git(["read-tree", "--reset", "-u", tree], this.#git);
    await copyFile(join(this.#folder, ".index"), join(this.root, ".git", "index"));
  }

  /** Swaps the files for those of `tree`, and removes what the last run left among them. */
  async switchTo(tree: string): Promise<void> {
    const holders = new Set([...this.#given].flatMap(foldersAbove));
    const isGiven = (path: string) =>
      holders.has(path) || [path, ...foldersAbove(path)].some((each) => this.#given.has(each));
    const untracked = await gitRecords(["ls-files", "-z", "-o", "--directory"], this.#git);
    for (const path of untracked.map((raw) => shown(raw).replace(/\/$/, ""))) {
      if (!isGiven(path)) await rm(join(this.root, path), { recursive: true, force: true });
    }
    await this.#checkOut(tree);
  }

  /** A command or a path, with the original's folder replaced by the copy's. */
  translate(text: string): string {
    return replaceFolder(text, this.#shadow.user.cwd, this.root);
  }

  /** The user's environment, for a command that runs in the folder `cwd` of the copy. */
  environment(env: Env, cwd: string): Env {
    const entries = Object.entries(env).map((
      [name, value],
    ) => [name, value && this.translate(value)]);
    const translated: Env = Object.fromEntries(entries);
    // In a build folder that it shared, Cargo would later take the copy's build for the user's.
    const crate = [this.root, cwd].find((folder) => existsSync(join(folder, "Cargo.toml")));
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
