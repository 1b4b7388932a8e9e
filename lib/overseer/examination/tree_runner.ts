// Runs the verify command, or some of its tests, on any tree, where it can do no harm.
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { lstat, mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Env, setting } from "../../base/env.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import {
  type Confine,
  findSandbox,
  HOW_TO_GET_A_SANDBOX,
  type Sandbox,
} from "../../platform/sandbox/sandbox.ts";
import { makeScratch, removeFolder } from "../../platform/scratch.ts";
import { type Checkouts, checkoutsAt } from "../git/checkouts.ts";
import {
  differences,
  outwaitCaches,
  storeFile,
  type TreeFile,
  withFiles,
  writeFiles,
} from "../git/mixed_tree.ts";
import { ScratchCheckout } from "../git/scratch_checkout.ts";
import type { Selection } from "../runners/selection.ts";
import { quietEnvironment } from "../verify/environment.ts";
import { runVerify, type VerifyOptions, type VerifyResult } from "../verify/run.ts";
import { CannotExamine, type RunPlace } from "./examination.ts";

/** One run. */
export interface TreeRun {
  /** By default, the work tree as it is. */
  tree?: string;
  /** Contents to lay over that tree, by path from the root. */
  files?: ReadonlyMap<string, string | Uint8Array>;
  /** By default, the whole command. */
  select?: Selection;
  /** By default, verify's own limit. */
  timeoutMs?: number;
  /** Files and folders that the run must not read. Only a sandbox heeds this. */
  hidden?: readonly string[];
  /** The largest file that the run may write. Only a sandbox heeds this. */
  maxFileBytes?: number;
}

const NO_SANDBOX = {
  cause: "there is no sandbox on this machine, and old code is not run without one",
  mend: `${HOW_TO_GET_A_SANDBOX}, or allow unconfined runs with "sandbox: false" or --no-sandbox`,
};

/** Tells uv, and our listeners, to make do with what is installed and cached. */
const OFFLINE = { UV_OFFLINE: "1", COUNTERSIGN_OFFLINE: "1" };

/** Runs in the sandbox before the command: swaps files in the overlay, and says that it got there. */
const PRELUDE = `stage=$1 root=$2 blocks=$3; shift 3
(
  cd "$root" && PATH=/usr/bin:/bin:$PATH && xargs -0 rm -rf -- <"$stage/paths" &&
    cp -RP "$stage/files/." . && : >"$stage/ready"
) || exit
[ -z "$blocks" ] || ulimit -f "$blocks"
exec "$@"`;

function isCi(env: Env): boolean {
  return !/^(0|false|)$/i.test(setting(env, "CI") ?? "");
}

/**
 * Where runs happen. Undefined is the unconfined copy, which needs `sandbox: false`, or `CI` and no
 * sandbox to be had. `untrusted` code never gets it. Throws {@link CannotExamine} if nothing is left.
 */
export async function chooseSandbox(
  { sandbox: isWanted, env }: Pick<RunPlace, "sandbox" | "env">,
  untrusted = false,
): Promise<Sandbox | undefined> {
  if (isWanted === false && !untrusted) return undefined;
  const sandbox = await findSandbox(env);
  if (sandbox || (isCi(env) && !untrusted)) return sandbox;
  throw new CannotExamine(NO_SANDBOX);
}

/** Never changes the user's files. Runs may overlap only on an overlay. Whoever opens one closes it. */
export class TreeRunner {
  /** Undefined when runs are in an unconfined copy. */
  readonly sandbox: Sandbox | undefined;
  /** How many times the command has run. */
  count = 0;
  readonly #place: RunPlace;
  readonly #scratch: string;
  readonly #cwd: string;
  readonly #checkouts: Checkouts;
  #env: Env;
  #confine: Confine | undefined;
  #copy: ScratchCheckout | undefined;
  /** What has run unconfined on other files than the work tree's. Undefined stands for all tests. */
  #strayed: (Selection | undefined)[] = [];

  private constructor(
    place: RunPlace,
    sandbox: Sandbox | undefined,
    { scratch, cwd, checkouts }: { scratch: string; cwd: string; checkouts: Checkouts },
  ) {
    this.sandbox = sandbox;
    this.#place = place;
    this.#scratch = scratch;
    this.#cwd = cwd;
    this.#checkouts = checkouts;
    this.#env = { ...quietEnvironment(place.env), ...sandbox && OFFLINE };
  }

  /** Throws {@link CannotExamine} if there is nowhere to run. See {@link chooseSandbox}. */
  static async open(place: RunPlace, { untrusted = false } = {}): Promise<TreeRunner> {
    const [sandbox, cwd, checkouts] = await Promise.all([
      chooseSandbox(place, untrusted),
      realpath(place.verify.cwd),
      checkoutsAt(place.workspace.privateGit.user),
    ]);
    return new TreeRunner(place, sandbox, { scratch: await makeScratch("runs"), cwd, checkouts });
  }

  /** Throws {@link CannotExamine} if the sandbox does not start, and `copy_failed`. */
  async run(run: TreeRun = {}): Promise<VerifyResult> {
    const { verify, signal, testReport } = this.#place;
    const tree = await this.#treeOf(run);
    const copy = this.sandbox?.hasOverlay ? undefined : await this.#copyOf(tree);
    const translate = (text: string) => copy?.translate(text) ?? text;
    const { root, elsewhere } = this.#checkouts;
    const options = {
      cwd: translate(this.#cwd),
      env: this.#env,
      timeoutMs: run.timeoutMs ?? verify.timeoutMs,
      signal,
      select: run.select,
      testReport: testReport && translate(testReport),
      checkouts: copy ? { root: copy.root, elsewhere: [root, ...elsewhere] } : this.#checkouts,
    };

    this.count++;
    if (!this.sandbox && tree !== this.#place.tree) this.#strayed.push(run.select);
    const result = this.sandbox
      ? await this.#runConfined(translate(verify.command), options, { ...run, tree })
      : await runVerify(translate(verify.command), options);
    signal?.throwIfAborted();
    return result;
  }

  /** Unconfined, the last run is of the new code, so that a database ends as verify left it. */
  async close(): Promise<void> {
    try {
      if (this.#strayed.length > 0 && !this.#place.signal?.aborted) {
        await this.run({ select: this.#allThatStrayed() });
      }
    } finally {
      await this.#copy?.remove();
      await removeFolder(this.#scratch).catch(() => {});
    }
  }

  /** The whole suite if a run was whole, or selected a file that is now gone. */
  #allThatStrayed(): Selection | undefined {
    const files = [...new Set(this.#strayed.flatMap((select) => select?.files ?? []))];
    const tests = [...new Set(this.#strayed.flatMap((select) => select?.tests ?? []))];
    const isGone = (path: string) => !existsSync(join(this.#checkouts.root, path));
    return this.#strayed.includes(undefined) || files.some(isGone) ? undefined : { files, tests };
  }

  async #treeOf({ tree = this.#place.tree, files = new Map() }: TreeRun): Promise<string> {
    const { root, privateGit } = this.#place.workspace;
    const laid = new Map<string, TreeFile>();
    for (const [path, contents] of files) {
      const { mode = 0 } = await lstat(join(root, path)).catch(() => ({ mode: 0 }));
      const { id } = await storeFile(privateGit, contents);
      laid.set(path, { id, mode: mode & 0o100 ? "100755" : "100644" });
    }
    return withFiles(privateGit, tree, laid);
  }

  async #copyOf(tree: string): Promise<ScratchCheckout> {
    if (this.#copy) {
      await this.#copy.switchTo(tree);
    } else {
      const { workspace, noCopy } = this.#place;
      this.#copy = await ScratchCheckout.make(workspace.privateGit, tree, noCopy);
      this.#env = await this.#copy.environment(this.#env, this.#cwd);
    }
    await mkdir(this.#copy.translate(this.#cwd), { recursive: true });
    return this.#copy;
  }

  /** Writes what {@link PRELUDE} needs to turn the work tree into `tree`. A copy is that already. */
  async #stage(tree: string): Promise<string> {
    const { root, privateGit } = this.#place.workspace;
    const changes = this.#copy ? [] : await differences(privateGit, this.#place.tree, tree);
    const stage = await mkdtemp(join(this.#scratch, "run-"));
    const paths = Buffer.from(changes.map(({ path }) => `./${path}\0`).join(""), "latin1");
    await mkdir(join(stage, "files"));
    await Promise.all([
      writeFile(join(stage, "paths"), paths),
      writeFiles(privateGit, changes, join(stage, "files")),
      outwaitCaches(root, changes),
    ]);
    return stage;
  }

  async #runConfined(
    command: string,
    options: VerifyOptions,
    { tree, hidden, maxFileBytes }: TreeRun & { tree: string },
  ): Promise<VerifyResult> {
    const root = this.#copy?.root ?? this.#checkouts.root;
    const confine = this.#confine ??= await this.sandbox!.prepare(root, this.#env, this.#scratch);
    const stage = await this.#stage(tree);
    const blocks = maxFileBytes === undefined ? "" : String(Math.ceil(maxFileBytes / 512));
    const wrap = async (words: string[], results: string) => [
      ...await confine({ cwd: options.cwd, shared: [stage, results], hidden }),
      ...["/bin/sh", "-c", PRELUDE, "sh", stage, root, blocks, ...words],
    ];
    const isRefused = ({ exitCode }: VerifyResult) =>
      exitCode !== null && !existsSync(join(stage, "ready"));
    let result = await runVerify(command, { ...options, wrap });
    // A socket that was to be hidden may have gone in the moment before the start.
    if (isRefused(result)) result = await runVerify(command, { ...options, wrap });
    const wasRefused = isRefused(result);
    await removeFolder(stage);
    if (!wasRefused) return result;
    throw new CannotExamine({
      cause: `the sandbox did not start (${clip(oneLine(result.log), 200)})`,
      mend: 'allow unconfined runs with "sandbox: false" or --no-sandbox',
    });
  }
}
