import { Buffer } from "node:buffer";
import { stat } from "node:fs/promises";
import type { Env } from "../core/env.ts";
import { codeOf, CountersignError } from "../core/errors.ts";
import { oneLine } from "../text/escape.ts";
import { startProcess } from "../process/child.ts";
import { redactor } from "../core/redact.ts";

/** Where and how git runs. */
export interface GitOptions {
  cwd: string;
  /** The user's environment. Its `GIT_*` variables are dropped, but for those in `KEPT`. */
  env: Env;
  /** Our own `GIT_*` variables, set last. */
  gitEnv?: Env;
  input?: string | Uint8Array;
  signal?: AbortSignal;
}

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

const PRINTS_DIFFS = new Set(["diff", "log", "show"]);

/** `env` less the variables that tie git to one repository or index, as inside a git hook. */
export function withoutGitVariables(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || KEPT.test(name)),
  );
}

/** Containers grant `safe.directory` through `GIT_CONFIG_COUNT`, which is otherwise dropped. */
function safeDirectories(env: Env): string[] {
  return Object.entries(env).flatMap(([name, key]) =>
    name.startsWith("GIT_CONFIG_KEY_") && key?.toLowerCase() === "safe.directory"
      ? ["-c", `safe.directory=${env[name.replace("KEY", "VALUE")] ?? ""}`]
      : []
  );
}

function failure(command: string, cwd: string, code: number | null, stderr: string): Error {
  if (/not a git repository|must be run in a work tree/.test(stderr)) {
    const message = `${cwd} is not in a git work tree: run "git init" there, or pass --cwd`;
    return new CountersignError("failed", "not_a_work_tree", message, { cwd });
  }
  const cause = oneLine(redactor([])(stderr).trim()) || `exit code ${code}`;
  const message = `git ${command} failed in ${cwd}: ${cause}`;
  return new CountersignError("failed", "git_failed", message, { command, exit_code: code });
}

async function cannotStart(cwd: string): Promise<Error> {
  if ((await stat(cwd).catch(() => undefined))?.isDirectory()) {
    const message = "git could not be started: install it and put it on the PATH";
    return new CountersignError("failed", "git_missing", message);
  }
  return new CountersignError("invalid", "no_such_folder", `${cwd} is not a folder`, { cwd });
}

/**
 * Git's output as it comes. The error, if any, follows the last chunk: `git_missing`,
 * `no_such_folder`, `not_a_work_tree`, `cancelled` or `git_failed` (with `details.exit_code`).
 */
export async function* gitStream(
  [command = "", ...rest]: readonly string[],
  { cwd, env, gitEnv, input, signal }: GitOptions,
): AsyncGenerator<Buffer> {
  const plain = PRINTS_DIFFS.has(command) ? ["--no-ext-diff", "--no-textconv", "--no-color"] : [];
  const words = ["--no-pager", ...SETTINGS, ...safeDirectories(env), command, ...plain, ...rest];
  const fixed = { LC_ALL: "C", GIT_NO_REPLACE_OBJECTS: "1", GIT_OPTIONAL_LOCKS: "0" };
  const all = { ...withoutGitVariables(env), ...fixed, GIT_TERMINAL_PROMPT: "0", ...gitEnv };
  let child;
  try {
    child = startProcess("git", words, { cwd, env: all, signal });
  } catch {
    throw await cannotStart(cwd);
  }
  const exited = child.exited.catch(() => undefined);
  if (child.pid === undefined) throw await cannotStart(cwd);
  const stderr = child.stderr.toArray();
  child.stdin.end(input);
  let whole = false;
  try {
    yield* child.stdout;
    whole = true;
  } finally {
    if (!whole) child.stop();
    await Promise.all([exited, stderr]);
  }
  const code = await exited;
  if (signal?.aborted) throw new CountersignError("cancelled", "cancelled", "git was stopped");
  if (code === 0) return;
  throw failure(command, cwd, code ?? null, Buffer.concat(await stderr).toString());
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
    if (codeOf(error) === "git_failed" && (error as CountersignError).details.exit_code === 1) {
      return undefined;
    }
    throw error;
  }
}

/** The top folder of the work tree that holds `cwd`. */
export function gitRoot(options: GitOptions): Promise<string> {
  return git(["rev-parse", "--show-toplevel"], options);
}

/** The commit that `ref` names, if any. */
export function commitOf(ref: string, options: GitOptions): Promise<string | undefined> {
  return gitMaybe(["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`], options);
}

/** The merge base of `ref` and HEAD. Throws `no_merge_base`, naming the mend. */
export async function mergeBase(ref: string, options: GitOptions): Promise<string> {
  const [head, base] = await Promise.all([commitOf("HEAD", options), commitOf(ref, options)]);
  const found = head && base && await gitMaybe(["merge-base", base, head], options);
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
