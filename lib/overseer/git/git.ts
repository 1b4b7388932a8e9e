// Runs git, and asks it about commits.
import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { startProcess } from "../../platform/child.ts";
import { refuseWindows } from "../../platform/windows.ts";
import { oneLine } from "../../base/text/escape.ts";
import { gitFailure, gitNotStarted, gitOmission } from "./git_errors.ts";

/** Where and how git runs. */
export interface GitOptions {
  cwd: string;
  /** The user's environment. Its `GIT_*` variables are dropped, but for those in `KEPT`. */
  env: Env;
  /** Our own `GIT_*` variables, set last. */
  gitEnv?: Env;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  /** Fail if git left something out. For a folder that it cannot read, git itself only warns. */
  strict?: boolean;
}

/** The oldest git that works. Before it, `rev-parse` does not know `--end-of-options`. */
const LEAST_VERSION = "2.30";

/** Variables that say where git and its settings are, or how it reaches a remote. */
const KEPT =
  /^GIT_(EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|CEILING_DIRECTORIES|DISCOVERY_|SS[HL]_?)/;

const SETTINGS = [
  "color.ui=false",
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "diff.mnemonicPrefix=false",
  "diff.noprefix=false",
  "diff.relative=false",
  "gc.auto=0",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

const FIXED_VARIABLES = {
  LC_ALL: "C",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
};

const PRINTS_DIFFS = new Set(["diff", "log", "show"]);
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color"];

/** The branches whose commits count as already accepted, when a branch merges them in. */
const MAIN_LINES = ["main", "master", "trunk"].flatMap((name) => [name, `origin/${name}`])
  .concat("origin/HEAD", "@{upstream}");

/** The version of the git that each PATH leads to. */
const versions = new Map<string | undefined, string>();

/** `env` less the variables that tie git to one repository or index, as inside a git hook. */
function withoutGitVariables(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || KEPT.test(name)),
  );
}

/** Containers grant `safe.directory` through `GIT_CONFIG_COUNT`, which is otherwise dropped. */
function safeDirectories(env: Env): string[] {
  return Object.entries(env).flatMap(([name, key]) => {
    if (!name.startsWith("GIT_CONFIG_KEY_") || key?.toLowerCase() !== "safe.directory") return [];
    const folder = env[name.replace("KEY", "VALUE")] ?? "";
    return ["-c", `safe.directory=${folder}`];
  });
}

/**
 * Git's output as it comes. The error, if any, follows the last chunk: `git_missing`,
 * `no_such_folder`, `not_a_work_tree`, `unreadable_path`, `cancelled` or `git_failed` (with
 * `details.exit_code`).
 */
export async function* gitStream(
  [command = "", ...rest]: readonly string[],
  { cwd, env, gitEnv, input, signal, strict }: GitOptions,
): AsyncGenerator<Buffer> {
  // Every way into the overseer as a library starts with git.
  refuseWindows();
  const plain = PRINTS_DIFFS.has(command) ? PLAIN_DIFF : [];
  const words = ["--no-pager", ...SETTINGS, ...safeDirectories(env), command, ...plain, ...rest];
  const variables = { ...withoutGitVariables(env), ...FIXED_VARIABLES, ...gitEnv };
  let child;
  try {
    child = startProcess("git", words, { cwd, env: variables, signal });
  } catch {
    throw await gitNotStarted(cwd);
  }
  const exited = child.exited.catch(() => null);
  if (child.pid === undefined) throw await gitNotStarted(cwd);
  const stderr = child.stderr.toArray();
  child.stdin.end(input);
  let wasReadWhole = false;
  try {
    yield* child.stdout;
    wasReadWhole = true;
  } finally {
    if (!wasReadWhole) child.stop();
    await Promise.all([exited, stderr]);
  }
  if (signal?.aborted) throw new CountersignError("cancelled", "cancelled", "git was stopped");
  const exitCode = await exited;
  const run = { command, cwd, exitCode, stderr: Buffer.concat(await stderr).toString() };
  const omission = strict && gitOmission(run);
  if (omission) throw omission;
  if (exitCode !== 0) throw gitFailure(run);
}

/** Git's whole output as bytes. Throws as {@link gitStream} does. */
export async function gitBytes(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of gitStream(args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Git's whole output as text, less one closing line break. Throws as {@link gitStream} does. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  return (await gitBytes(args, options)).toString().replace(/\n$/, "");
}

/** As {@link git}, for questions that git answers "none" to with exit code 1. */
export async function gitMaybe(
  args: readonly string[],
  options: GitOptions,
): Promise<string | undefined> {
  try {
    return await git(args, options);
  } catch (error) {
    const failed = codeOf(error) === "git_failed";
    if (failed && (error as CountersignError).details.exit_code === 1) return undefined;
    throw error;
  }
}

async function gitVersion(options: GitOptions): Promise<string> {
  const known = versions.get(options.env.PATH);
  if (known) return known;
  const version = (await git(["version"], options)).replace(/^git version /, "");
  versions.set(options.env.PATH, version);
  return version;
}

/** Whether the git on the PATH is older than `version`, such as "2.32". */
export async function gitIsBefore(version: string, options: GitOptions): Promise<boolean> {
  const [major = 0, minor = 0] = (await gitVersion(options)).split(".").map(Number);
  const [leastMajor = 0, leastMinor = 0] = version.split(".").map(Number);
  return major < leastMajor || (major === leastMajor && minor < leastMinor);
}

/** The top folder of the work tree that holds `cwd`. Throws `git_too_old`, as all work starts here. */
export async function gitRoot(options: GitOptions): Promise<string> {
  if (await gitIsBefore(LEAST_VERSION, options)) {
    const version = oneLine(await gitVersion(options));
    const message = `git ${version} is too old: install git ${LEAST_VERSION} or later`;
    throw new CountersignError("failed", "git_too_old", message, { version });
  }
  return git(["rev-parse", "--show-toplevel"], options);
}

/** The commit that `ref` names, if any. */
export function commitOf(ref: string, options: GitOptions): Promise<string | undefined> {
  return gitMaybe(["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`], options);
}

/** The commits that a merge in progress brings in. */
async function incomingCommits(options: GitOptions): Promise<string[]> {
  const file = await git(["rev-parse", "--git-path", "MERGE_HEAD"], options);
  // With no merge in progress there is no such file.
  const text = await readFile(resolve(options.cwd, file), "utf8").catch(() => "");
  return text.match(/^[0-9a-f]{40,64}$/gm) ?? [];
}

async function isOnMainLine(commit: string, options: GitOptions): Promise<boolean> {
  for (const name of MAIN_LINES) {
    // A branch with no upstream is an error to git.
    const tip = await commitOf(name, options).catch(() => undefined);
    if (tip && await gitMaybe(["merge-base", commit, tip], options) === commit) return true;
  }
  return false;
}

/**
 * Where the work in hand starts, compared with `ref`: their merge base. A merge in progress counts
 * as made, so what it brings in from `ref` is not blamed on the branch. Throws `no_merge_base`.
 */
export async function mergeBase(ref: string, options: GitOptions): Promise<string> {
  const [head, base, incoming] = await Promise.all([
    commitOf("HEAD", options),
    commitOf(ref, options),
    incomingCommits(options),
  ]);
  // HEAD is the default base. Work that comes in from any other branch is itself to be reviewed.
  const [merged] = incoming;
  if (ref === "HEAD" && merged && await isOnMainLine(merged, options)) return merged;
  const found = head && base && await gitMaybe(["merge-base", base, head, ...incoming], options);
  if (found) return found;

  const named = `--base ${oneLine(ref)}`;
  let message = `${named} shares no history with HEAD: pass a --base that does`;
  if (!head) {
    message = `the repository has no commit for ${named} to name: commit first`;
  } else if (await git(["rev-parse", "--is-shallow-repository"], options) === "true") {
    message = `this shallow clone holds no merge base of HEAD and ${named}: raise the fetch ` +
      `depth ("git fetch --unshallow", or "fetch-depth: 0" in CI) and fetch that branch`;
  } else if (!base) {
    message = `${named} names no commit here: check the name, or fetch that branch`;
  }
  throw new CountersignError("failed", "no_merge_base", message, { base: ref });
}
