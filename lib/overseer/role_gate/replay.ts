// A scene as a scratch checkout, and the evidence that a terminal review of it is given.
import { Buffer } from "node:buffer";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "../../platform/scratch.ts";
import type { Env } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { resolveSettings } from "../config/settings.ts";
import { commitOf, git, gitBytes, type GitOptions, gitRoot } from "../git/git.ts";
import { gitPath, gitRecords, shown } from "../git/private_git.ts";
import { Workspace } from "../git/workspace.ts";
import type { Evidence } from "../observers/evidence.ts";
import { authorsWords, scanOf, withEvidence } from "../review/subject.ts";
import type { Scene } from "./case_file.ts";
import { casePaths, casesFolder } from "./cases.ts";
import { unmaskOldLines } from "./masked_patch.ts";
import { markClearable } from "./needs_reason.ts";

/** The repository that scenes are replayed from. It is only read. */
export interface Origin {
  /** Runs git at its top. */
  git: GitOptions;
  isCase(path: string): boolean;
}

/** A scene, and the file that errors name. */
export interface Replayable {
  scene: Scene;
  path: string;
}

/** The repository that holds `cwd`. Throws `not_a_work_tree`. */
export async function originAt(place: GitOptions): Promise<Origin> {
  const root = await gitRoot(place);
  const isCase = await casePaths(root, await casesFolder(place.cwd));
  return { git: { ...place, cwd: root }, isCase };
}

async function requireCommit({ scene: { commit }, path }: Replayable, from: Origin): Promise<void> {
  if (!commit || await commitOf(commit, from.git)) return;
  const fix = await git(["rev-parse", "--is-shallow-repository"], from.git) === "true"
    ? 'this shallow clone lacks it: run "git fetch --unshallow", or set "fetch-depth: 0" in CI'
    : "this repository lacks it, as after a rebase or a squash: fetch it, or set the case's " +
      '"commit" to the one that took its place';
  const message = `${path} applies to the commit ${commit.slice(0, 12)}, but ${fix}`;
  throw new CountersignError("failed", "missing_commit", message, { path, commit });
}

/** With none of the user's git settings, no `.gitattributes` can name a filter that would run. */
function unconfigured(env: Env): Env {
  return { ...env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
}

/** An empty repository in `dir` that borrows the origin's objects. */
async function borrowing(dir: string, from: Origin): Promise<GitOptions> {
  const own = { ...from.git, cwd: join(dir, "work"), env: unconfigured(from.git.env) };
  const format = await git(["rev-parse", "--show-object-format"], from.git);
  await mkdir(own.cwd);
  await git(["init", "--quiet", "--template=", `--object-format=${format}`], own);
  const alternates = join(own.cwd, ".git", "objects", "info", "alternates");
  await writeFile(alternates, `${await gitPath("objects", from.git)}\n`);
  return own;
}

/** Stands a line of text in for each secret file, so that the record names it as it did. */
async function standIn(scene: Scene, side: "before" | "after", own: GitOptions): Promise<void> {
  for (const { path, status, oldPath = path } of scene.withheld) {
    if (side === "after") await git(["update-index", "--force-remove", "--", oldPath], own);
    if (status === (side === "before" ? "added" : "deleted")) continue;
    const input = `[withheld: ${path}${status === "renamed" ? "" : `, ${side}`}]\n`;
    const id = await git(["hash-object", "-w", "--stdin"], { ...own, input });
    const entry = `100644,${id},${side === "before" ? oldPath : path}`;
    await git(["update-index", "--add", "--replace", "--cacheinfo", entry], own);
  }
}

/**
 * Builds a scene's two trees in the index alone, where git refuses any path that leaves the
 * checkout, enters `.git` or passes through a link. No case is in either: each holds an answer.
 */
async function treesOf(
  { scene, path }: Replayable,
  from: Origin,
  own: GitOptions,
): Promise<{ base: string; tree: string }> {
  async function step(key: "setup" | "change", side: "before" | "after"): Promise<string> {
    const patch = await unmaskOldLines(
      Buffer.from(scene[key]).toString("latin1"),
      async (file) =>
        (await gitBytes(["cat-file", "blob", `:0:${shown(file)}`], own).catch(() => ""))
          .toString("latin1"),
    );
    try {
      const input = Buffer.from(patch, "latin1");
      if (patch.trim()) await git(["apply", "--cached", "--whitespace=nowarn"], { ...own, input });
      await standIn(scene, side, own);
    } catch (error) {
      if (codeOf(error) !== "git_failed") throw error;
      const cause = messageOf(error).split(`${own.cwd}: `).at(-1);
      throw invalidFile({ path, message: `its "${key}" does not apply to its commit (${cause})` });
    }
    const cases = (await gitRecords(["ls-files", "-z"], own)).filter((f) => from.isCase(shown(f)));
    await gitRecords(["update-index", "-z", "--force-remove", "--stdin"], own, cases);
    return git(["write-tree"], own);
  }
  if (scene.commit) await git(["read-tree", scene.commit], own);
  return { base: await step("setup", "before"), tree: await step("change", "after") };
}

/** Throws `missing_commit` or `invalid_file` unless the scene can be replayed. */
export async function requireReplayable(replayable: Replayable, from: Origin): Promise<void> {
  await requireCommit(replayable, from);
  await withScratch("work", async (dir) => treesOf(replayable, from, await borrowing(dir, from)));
}

/** Lends `use` a checkout of the scene and its evidence. The verify command is not run again. */
export function withReplay<Result>(
  replayable: Replayable,
  from: Origin,
  use: (evidence: Evidence, folder: string) => Promise<Result>,
): Promise<Result> {
  const { task, claim, needsReason, commit, folder, verify, examinations, hidden } =
    replayable.scene;
  // The folder's name must not tell an Observer that this is a test of it.
  return withScratch("work", async (dir) => {
    const own = await borrowing(dir, from);
    const [cwd, stateDir] = [join(own.cwd, folder), join(dir, "state")];
    // Opened while the checkout is empty: later, `folder` could be a link or pose as a repository.
    await mkdir(cwd, { recursive: true });
    const workspace = await Workspace.open({ ...own, cwd, stateDir });
    const { base, tree } = await treesOf(replayable, from, own);
    await git(["checkout-index", "--all", "--force"], own);
    const redact = redactor(secretsIn(from.git.env));
    const settings = resolveSettings(undefined, { verify: verify?.command });
    const subject = { workspace, stateDir, base: { commit, tree: base }, task, settings, redact };
    const ofDiff = (await scanOf(subject, tree)).signals;
    const all = [...ofDiff, ...examinations.flatMap((examination) => examination.signals)];
    const asked = authorsWords(subject);
    const signals = markClearable(all, asked ? needsReason : []);
    const history = claim ? { entries: [claim], earlier: 0, claim } : undefined;
    return withEvidence(
      subject,
      tree,
      {
        kind: "terminal",
        asked,
        history,
        verify,
        examinations,
        signals,
        hidden,
        workerFolder: folder,
      },
      (evidence) => use(evidence, workspace.root),
    );
  });
}
