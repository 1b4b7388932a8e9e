import { Buffer } from "node:buffer";
import { realpathSync } from "node:fs";
import { copyFile, open, readFile, rename, rm, utimes } from "node:fs/promises";
import { dirname, isAbsolute, join, relative } from "node:path";
import { newId } from "../../base/ids.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { git, type GitOptions } from "./git.ts";
import { gitRecords, type PrivateGit, type RawPath, shown, withIndex } from "./private_git.ts";
import { entriesOf, GITLINK, readTracked, statOf, type Tracked } from "./tracked.ts";

/** Folders in which tools put a `.gitignore` that ignores everything, itself included. */
const TOOL_FOLDERS = [
  ".*_cache .venv venv .tox .nox .hypothesis htmlcov *.egg-info",
  ".husky/_ .idea .jj .pixi .pdm-build .direnv",
].join(" ").split(" ");

/** A snapshot is tried again, since a file may vanish or grow while git reads it. */
const TRIES = 3;

/** Git compares times by the second, and a file system's clock may lag the process's. */
const CLOCK_SLACK_S = 1;

const CHECKSUM_BYTES = 20;

/** Stands for an index's contents: the checksum that ends it, or all of it if git wrote none. */
async function contentsOf(index: string): Promise<Buffer> {
  const file = await open(index);
  try {
    const { size } = await file.stat();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    await file.read(checksum, 0, CHECKSUM_BYTES, Math.max(size - CHECKSUM_BYTES, 0));
    return checksum.some(Boolean) ? checksum : await readFile(index);
  } finally {
    await file.close();
  }
}

/**
 * Takes snapshots through one private index. A snapshot holds every file that is tracked or not
 * ignored, with nested repositories as plain folders, and does not depend on earlier snapshots.
 */
export class WorkingTree {
  readonly #privateGit: PrivateGit;
  /** `ls-files` options that decide what is ignored. */
  readonly #ignore: string[];
  #queue: Promise<unknown> = Promise.resolve();
  #tracked: Tracked | undefined;
  /** Tracked files that are gone. If ignored too, no listing would tell of their return. */
  #absent: RawPath[] = [];
  /**
   * The index as this object last left it; another may have replaced it since.
   * It is known by its contents, because a new index can have the old one's inode and time.
   */
  #last: { contents: Buffer; tree: string } | undefined;

  constructor(privateGit: PrivateGit) {
    this.#privateGit = privateGit;
    const state = relative(privateGit.user.cwd, realpathSync(dirname(privateGit.dir)));
    const inside = !/^\.\.(\/|$)/.test(state) && !isAbsolute(state);
    // A .gitignore is never ignored, so that a new one cannot hide a folder and itself.
    this.#ignore = [
      "--exclude-standard",
      "--exclude=!.gitignore",
      ...TOOL_FOLDERS.map((folder) => `--exclude=**/${folder}/.gitignore`),
      ...(inside ? [`--exclude=/${(state || "git").replace(/[^\w/]/gu, "\\$&")}/`] : []),
    ];
  }

  /** The tree of the work tree as it is at some time after this call. */
  take(): Promise<string> {
    const taken = this.#queue.then(async () => {
      for (let tries = 1;; tries++) {
        try {
          return await this.#takeOnce();
        } catch (error) {
          this.#tracked = this.#last = undefined;
          if (tries === TRIES || codeOf(error) !== "git_failed") throw error;
        }
      }
    });
    this.#queue = taken.catch(() => {});
    return taken;
  }

  /** Works on a copy of the index, so that no lock is shared or left behind by a crash. */
  async #takeOnce(): Promise<string> {
    const index = join(this.#privateGit.dir, "index");
    const copy = `${index}.${newId()}`;
    // Git reads again every file modified at or after the index's own time.
    const began = Math.floor(Date.now() / 1000) - CLOCK_SLACK_S;
    try {
      const kept = statOf(index);
      if (kept) await copyFile(index, copy).then(() => utimes(copy, kept.mtime, kept.mtime));
      const isAsLeft = kept && this.#last?.contents.equals(await contentsOf(copy));
      if (!isAsLeft) this.#tracked = this.#last = undefined;
      const tree = await this.#update(withIndex(this.#privateGit.own, copy), began);
      await utimes(copy, began, began);
      const contents = await contentsOf(copy);
      await rename(copy, index);
      this.#last = { contents, tree };
      return tree;
    } finally {
      await rm(copy, { force: true });
    }
  }

  async #update(own: GitOptions, began: number): Promise<string> {
    const hasReturned = this.#absent.some((path) => this.#statOf(path));
    const known = this.#tracked?.isCurrent() && !hasReturned;
    if (!known) await this.#reconcile(own);
    let { gone, changed } = await this.#scan(own);
    if (known && this.#last && gone.length + changed.length === 0) return this.#last.tree;
    if (known && [...gone, ...changed].some((path) => /(^|\/)\.gitignore$/.test(path))) {
      await this.#reconcile(own);
      ({ gone, changed } = await this.#scan(own));
    }
    this.#absent = this.#absent.concat(gone.filter((path) => this.#tracked?.entries.has(path)));
    await remove(gone, own);
    const add = ["update-index", "-z", "--add", "--remove", "--replace", "--stdin"];
    if (changed.length > 0) await gitRecords(add, own, changed);
    const tree = await git(["write-tree"], own);
    await this.#distrustBackdated(changed, began, own);
    return tree;
  }

  /** Makes the index list what the user tracks, and nothing else that is now ignored. */
  async #reconcile(own: GitOptions): Promise<void> {
    const [tracked, listed, ignored] = await Promise.all([
      this.#tracked?.isCurrent() ? this.#tracked : readTracked(this.#privateGit.user),
      gitRecords(["ls-files", "-z", "-s"], own).then(entriesOf),
      gitRecords(["ls-files", "-z", "-c", "-i", ...this.#ignore], own),
    ]);
    const links = [...listed].filter(([, entry]) => entry.startsWith(GITLINK));
    const stale = [
      ...ignored.filter((path) => !tracked.entries.has(path)),
      ...links.filter(([path, entry]) => tracked.entries.get(path) !== entry).map(([path]) => path),
    ];
    await remove(stale, own);
    stale.forEach((path) => listed.delete(path));
    await enter([...tracked.entries].filter(([path]) => !listed.has(path)), own);
    this.#tracked = tracked;
    this.#absent = [];
  }

  /** The paths at which the work tree may differ from the index. */
  async #scan(own: GitOptions): Promise<{ gone: RawPath[]; changed: RawPath[] }> {
    const entered = new Set<RawPath>();
    while (true) {
      const [differing, others] = await Promise.all([
        gitRecords(["diff-files", "-z", "--raw", "--ignore-submodules=dirty"], own),
        gitRecords(["ls-files", "-z", "-o", ...this.#ignore], own),
      ]);
      const gone = [];
      const changed = others.filter((path) => !path.endsWith("/"));
      const nested = others.filter((path) => path.endsWith("/"));
      for (let at = 0; at < differing.length; at += 2) {
        const [, mode, , , status] = differing[at]!.split(" ");
        const path = differing[at + 1]!;
        if (status === "D") gone.push(path);
        else if (mode === GITLINK) nested.push(`${path}/`);
        else changed.push(path);
      }
      const refused = changed.find((path) => /(^|\/)\.git(\/|$)/i.test(path)) ??
        nested.find((path) => entered.has(path));
      if (refused) {
        const message = `git cannot record "${shown(refused)}": rename, remove or ignore it`;
        throw new CountersignError("failed", "unreadable_path", message, { path: shown(refused) });
      }
      if (nested.length === 0) return { gone, changed };
      // Git walks into a nested repository once the index has any entry under it. This one names
      // no file, so the next round finds it gone.
      const blob = await git(["hash-object", "--stdin"], own);
      await enter(nested.map((path) => [path + newId(), `100644 ${blob}`]), own);
      nested.forEach((path) => entered.add(path));
    }
  }

  /**
   * A file with an old modification time can change again within the same second, and show git
   * the same size and times. Forgetting its status makes the next snapshot read it.
   */
  async #distrustBackdated(paths: RawPath[], began: number, own: GitOptions): Promise<void> {
    const backdated = new Set(paths.filter((path) => {
      const info = this.#statOf(path);
      return info && info.ctimeMs >= began * 1000 && info.mtimeMs < began * 1000;
    }));
    if (backdated.size === 0) return;
    const listed = entriesOf(await gitRecords(["ls-files", "-z", "-s"], own));
    await enter([...listed].filter(([path]) => backdated.has(path)), own);
  }

  #statOf(path: RawPath): ReturnType<typeof statOf> {
    return statOf(join(this.#privateGit.user.cwd, shown(path)));
  }
}

/** Puts entries in an index with no file status, so that git trusts none of them unread. */
export async function enter(entries: [RawPath, string][], own: GitOptions): Promise<void> {
  if (entries.length === 0) return;
  const records = entries.map(([path, entry]) => `${entry}\t${path}`);
  await gitRecords(["update-index", "-z", "--index-info"], own, records);
}

async function remove(paths: RawPath[], own: GitOptions): Promise<void> {
  if (paths.length === 0) return;
  await gitRecords(["update-index", "-z", "--force-remove", "--stdin"], own, paths);
}
