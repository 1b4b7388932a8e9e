import { Buffer } from "node:buffer";
import { existsSync, statSync } from "node:fs";
import {
  access,
  constants,
  lstat,
  mkdir,
  readFile,
  realpath,
  rename,
  rm,
  writeFile,
} from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { newId } from "../../base/ids.ts";
import { type Env, setting } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { sha256 } from "../../base/digest.ts";
import { git, gitBytes, gitIsBefore, gitMaybe, type GitOptions, gitRoot } from "./git.ts";
import { isSecretPath } from "./secrets.ts";
import { textFiles } from "./source_files.ts";

const FORMAT = 1;

/**
 * A git directory of our own over the user's work tree. It borrows the user's objects and nothing
 * else, so no setting, hook, filter, index flag or later exclude rule of theirs bears on it.
 */
export interface PrivateGit {
  dir: string;
  /** Runs git on this directory. Whatever git leaves out there is an error. */
  own: GitOptions;
  /** Runs git on the user's repository, at its root. Only for reading. */
  user: GitOptions;
  /** The folder that it was opened in, as a path from the root. */
  folder: string;
  /** A digest of the exclude rules that were frozen. */
  excludes: string;
  /** The object ids of the ignored secret files that there were at the start. */
  secretIds: readonly string[];
}

/** Path bytes as latin1, one character a byte: a name that is not UTF-8 goes back to git whole. */
export type RawPath = string;

/** A raw path as people and the file system read it. */
export function shown(path: RawPath): string {
  return Buffer.from(path, "latin1").toString();
}

/** Runs a command that reads and prints NUL-ended records, which are raw as paths are. */
export async function gitRecords(
  args: readonly string[],
  options: GitOptions,
  records: readonly string[] = [],
): Promise<string[]> {
  const input = Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");
  return (await gitBytes(args, { ...options, input })).toString("latin1").split("\0").slice(0, -1);
}

/** `options` with another index file. */
export function withIndex(options: GitOptions, file: string): GitOptions {
  return { ...options, gitEnv: { ...options.gitEnv, GIT_INDEX_FILE: file } };
}

/** The absolute path of a file in a repository's git directory. */
export async function gitPath(name: string, options: GitOptions): Promise<string> {
  return resolve(options.cwd, await git(["rev-parse", "--git-path", name], options));
}

/** The rules that are not in the work tree: the user's global ones, then `.git/info/exclude`. */
async function personalExcludes(user: GitOptions): Promise<string> {
  const config = setting(user.env, "XDG_CONFIG_HOME") ??
    join(setting(user.env, "HOME") ?? "/", ".config");
  const global = await gitMaybe(["config", "--path", "core.excludesFile"], user);
  const files = [global ?? join(config, "git", "ignore"), await gitPath("info/exclude", user)];
  const texts = files.map((file) => readFile(resolve(user.cwd, file), "utf8").catch(() => ""));
  return (await Promise.all(texts)).map((text) => text.replace(/^\uFEFF/, "")).join("\n");
}

async function isReadableFile(path: string): Promise<boolean> {
  try {
    await access(path, constants.R_OK);
    return (await lstat(path)).isFile();
  } catch {
    return false;
  }
}

/** The object ids of the secret files that git ignores, such as `.env`. No object is written. */
async function ignoredSecretIds(user: GitOptions): Promise<string[]> {
  const listIgnored = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"];
  const secret = (await gitRecords(listIgnored, user)).map(shown).filter(isSecretPath);
  const ids = [];
  // One at a time, since a file may vanish. What cannot be read cannot be copied either.
  for (const path of secret) {
    if (!await isReadableFile(join(user.cwd, path))) continue;
    ids.push(await git(["hash-object", "--no-filters", "--", path], user).catch(() => ""));
  }
  return ids.filter(Boolean);
}

/** The private git directory's settings. The file system is probed, as the user's settings could hide a change. */
async function settingsFor(user: GitOptions): Promise<string> {
  const head = await gitPath("HEAD", user);
  const [format, autocrlf, lfs] = await Promise.all([
    git(["rev-parse", "--show-object-format"], user),
    gitMaybe(["config", "core.autocrlf"], user),
    gitMaybe(["config", "filter.lfs.clean"], user),
  ]);
  const lfsStorage = JSON.stringify(join(await gitPath("objects", user), "..", "lfs"));
  const lfsSettings =
    `[filter "lfs"]\nprocess = git-lfs filter-process\n[lfs]\nstorage = ${lfsStorage}`;
  // HEAD is never executable and has no twin in another case, unless the file system makes it so.
  const keepsModes = (statSync(head).mode & 0o100) === 0;
  const ignoresCase = existsSync(head.replace(/HEAD$/, "hEAD"));
  const convertsLineEnds = /^(true|input|yes|on|1)$/i.test(autocrlf ?? "");
  return [
    "[core]",
    "repositoryFormatVersion = 1",
    `fileMode = ${keepsModes}`,
    `ignoreCase = ${ignoresCase}`,
    `autocrlf = ${convertsLineEnds ? "input" : "false"}`,
    "sharedRepository = 0600",
    "safecrlf = false",
    "precomposeUnicode = true",
    "protectNTFS = false",
    "protectHFS = false",
    "excludesFile = /dev/null",
    "attributesFile = /dev/null",
    "bigFileThreshold = 32m",
    "[index]\nskipHash = true",
    `[extensions]\nobjectFormat = ${format}`,
    ...(lfs ? [lfsSettings] : []),
    "",
  ].join("\n");
}

/** Writes what a private git directory freezes: its settings, the ignore rules and the secret files' ids. */
async function freeze(dir: string, user: GitOptions): Promise<void> {
  const [config, exclude, objects, secret_ids] = await Promise.all([
    settingsFor(user),
    personalExcludes(user),
    gitPath("objects", user),
    ignoredSecretIds(user),
  ]);
  // These outrank every .gitattributes. One NUL byte must not turn source code into a binary.
  const attributes = [
    "* !diff -ident !working-tree-encoding",
    ...textFiles().map((name) => `${name} diff`),
    "",
  ];
  const files = {
    HEAD: "ref: refs/heads/none\n",
    config,
    "info/exclude": exclude,
    "info/attributes": attributes.join("\n"),
    "objects/info/alternates": `${objects}\n`,
    "workspace.json": `${JSON.stringify({ schema_version: FORMAT, secret_ids })}\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(dir, name), text, { mode: 0o600 });
  }
}

/** Builds the directory beside its place and renames it, so that a crash leaves no half of one. */
async function create(dir: string, user: GitOptions): Promise<void> {
  const draft = `${dir}.${newId()}`;
  try {
    for (const folder of ["refs", "info", "objects/info", "objects/pack"]) {
      await mkdir(join(draft, folder), { recursive: true, mode: 0o700 });
    }
    await freeze(draft, user);
    await rename(draft, dir).catch((error) => {
      if (!existsSync(dir)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Readies the private git directory in `stateDir`, if there is one, for a new task. Its index stays. */
export async function freezeAgain(stateDir: string, atRoot: GitOptions): Promise<void> {
  const dir = resolve(stateDir, "git");
  if (existsSync(dir)) await freeze(dir, atRoot);
}

/** Opens the private git directory in `stateDir`, making it at first use. */
export async function openPrivateGit(
  { cwd, stateDir, env, signal }: { cwd: string; stateDir: string; env: Env; signal?: AbortSignal },
): Promise<PrivateGit> {
  const user = { cwd: await gitRoot({ cwd, env, signal }), env, signal };
  const dir = resolve(stateDir, "git");
  if (!existsSync(dir)) await create(dir, user);
  const { schema_version, secret_ids: secretIds = [] } = JSON.parse(
    await readFile(join(dir, "workspace.json"), "utf8"),
  );
  if (schema_version !== FORMAT) {
    const message = `${dir} was written by a later release of Countersign: upgrade to open it`;
    throw new CountersignError("failed", "unknown_format", message, { path: dir });
  }
  const gitEnv = {
    GIT_DIR: dir,
    GIT_WORK_TREE: user.cwd,
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
  };
  // An older git does not know GIT_CONFIG_GLOBAL, and would run the user's filters.
  if (await gitIsBefore("2.32", user)) Object.assign(gitEnv, { HOME: dir, XDG_CONFIG_HOME: dir });
  const rules = (await readFile(join(dir, "info", "exclude"), "utf8")).split(/\r?\n/)
    .filter((line) => line && !line.startsWith("#"));
  const folder = relative(user.cwd, await realpath(cwd));
  return {
    dir,
    folder,
    user,
    secretIds,
    own: { ...user, gitEnv, strict: true },
    excludes: sha256(rules.join("\n")),
  };
}
