// Whether a work tree, as it is now, has a pass. No model is called, and no verify command runs.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { makeScratch, removeFolder } from "../../core/scratch.ts";
import { pathInside } from "../../core/paths.ts";
import { countersignHome, type Env, setting } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { clip } from "../../text/escape.ts";
import { type Redact, redactJson, redactor, secretsIn } from "../../core/redact.ts";
import { resolveProfile } from "../../roles/resolve.ts";
import { type RecordedPass, standingOf } from "../records/passes.ts";
import { fileStore } from "../../store/files.ts";
import { commitOf, gitMaybe, mergeBase } from "../../workspace/git.ts";
import { mayBeWork } from "../../workspace/hidden.ts";
import { Workspace } from "../../workspace/workspace.ts";

/** What a pass must have been made with. Whatever is left out may be anything. */
export interface CheckRequest {
  cwd: string;
  env: Env;
  profile?: string;
  verify?: string;
  base?: string;
  signal: AbortSignal;
}

/** What `overseer check --json` prints. */
export interface CheckReport {
  passed: boolean;
  tree: string;
  reason: string;
  pass: RecordedPass | null;
}

interface Checking extends CheckRequest {
  workspace: Workspace;
  /** The tree that `base` stands for. */
  baseTree: string | undefined;
  redact: Redact;
}

/** The id of a tree with no files, in SHA-1 and in SHA-256 repositories. */
const EMPTY_TREE = /^(4b825dc642cb6eb9|6ef19b41225c5369)/;

const some = (paths: readonly string[]): string => clip(paths.join(", "), 200);

/** Why a pass is not the one that was asked for. Its texts were masked when it was kept. */
function mismatch(pass: RecordedPass, checking: Checking): string | undefined {
  const { profile, verify, base, baseTree, workspace, redact } = checking;
  const cwd = redact(checking.cwd);
  // The same command or Profile id can mean something else in another folder.
  const fits = profile || verify ? pass.cwd === cwd : pathInside(pass.cwd, cwd) !== undefined;
  if (!fits) return `it was made in ${pass.cwd}: pass that folder as --cwd`;
  if (profile && pass.profile !== profile) {
    return `it was made with the Profile "${pass.profile}", not "${profile}"`;
  }
  if (verify && pass.verify_command?.trim() !== redact(verify).trim()) {
    const used = pass.verify_command === null ? "no verify command" : `"${pass.verify_command}"`;
    return `it was made with ${used}, not with --verify "${verify}"`;
  }
  if (pass.excludes !== workspace.excludes) {
    return "the rules in .git/info/exclude or the global ignore file have changed since";
  }
  if (pass.base.tree === pass.tree) return "it was for a task that changed nothing";
  if (baseTree && pass.base.tree !== baseTree) {
    return `its diff does not start at --base ${base}`;
  }
}

/** Why the diff that passed may leave out part of what is new since the last commit. */
async function gapInBase({ base }: RecordedPass, checking: Checking): Promise<string | undefined> {
  const dirty = "its task began with uncommitted changes, which no Role reviewed";
  if (base.commit === null) return EMPTY_TREE.test(base.tree) ? undefined : dirty;
  const [commit, head] = [await commitOf(base.commit, checking), await checking.workspace.head()];
  const behind = commit && head &&
    await gitMaybe(["merge-base", "--is-ancestor", commit, head], checking) !== undefined;
  if (!behind) return `its base ${base.commit.slice(0, 12)} is not in the history of HEAD`;
  return await checking.workspace.treeOf(commit) === base.tree ? undefined : dirty;
}

async function changedRoles(pass: RecordedPass, checking: Checking): Promise<string | undefined> {
  const commit = pass.base.commit ?? undefined;
  try {
    const { digest } = await resolveProfile(pass.profile, { ...checking, cwd: pass.cwd, commit });
    if (digest === pass.snapshot_digest) return undefined;
    return `the Profile "${pass.profile}" or its Roles have changed since`;
  } catch (error) {
    if (!(error instanceof CountersignError) || error.kind !== "invalid") throw error;
    return `its Profile can no longer be read: ${error.message}`;
  }
}

async function newlyHidden(pass: RecordedPass, checking: Checking): Promise<string | undefined> {
  const known = new Set(pass.hidden);
  const paths = (await checking.workspace.hidden(pass.base.tree)).filter(mayBeWork)
    .map(({ path }) => checking.redact(path)).filter((path) => !known.has(path));
  if (paths.length > 0) return `new or personal ignore rules now hide ${some(paths)}`;
}

/** In a commit hook git names the index that it is about to commit, which may hold anything. */
async function unstaged(tree: string, { workspace, env }: Checking): Promise<string[]> {
  const index = setting(env, "GIT_INDEX_FILE");
  if (!index) return [];
  const staged = await workspace.staged(resolve(workspace.root, index));
  return (await workspace.changes(staged, tree)).map(({ path }) => path);
}

async function decide(tree: string, checking: Checking): Promise<RecordedPass | string> {
  const { env, workspace, redact } = checking;
  const standing = await standingOf(fileStore(countersignHome(env)), tree);
  const here = ({ root }: { root: string }): boolean => root === redact(workspace.root);
  const faults = [];
  for (const pass of standing.passes.filter(here).reverse()) {
    const fault = mismatch(pass, checking) ??
      (checking.baseTree ? undefined : await gapInBase(pass, checking)) ??
      await changedRoles(pass, checking) ?? await newlyHidden(pass, checking);
    if (fault) {
      faults.push(fault);
      continue;
    }
    const paths = await unstaged(tree, checking);
    if (paths.length === 0) return pass;
    return `these files passed, but what is being committed differs from them in ${some(paths)}: ` +
      "stage everything, or put the rest aside and review again";
  }
  if (faults[0]) return `these files have a pass, but ${faults[0]}`;
  const refusal = standing.refusals.findLast(here);
  if (refusal) return `these files passed, but a later review blocked them: ${refusal.refused}`;
  const elsewhere = standing.passes.at(-1);
  if (elsewhere) return `the same files passed only in another work tree, ${elsewhere.root}`;
  return 'the files as they are now have no pass: "overseer review --profile ID" can give one. ' +
    'Any edit voids a pass, and "observed" is none';
}

/** Finds the newest pass that holds for the work tree. A git or Store error is thrown. */
export async function checkPass(request: CheckRequest): Promise<CheckReport> {
  const stateDir = await makeScratch("review");
  try {
    const workspace = await Workspace.open({ ...request, stateDir });
    const baseTree = request.base && await workspace.treeOf(await mergeBase(request.base, request));
    const [cwd, redact] = [await realpath(request.cwd), redactor(secretsIn(request.env))];
    const tree = await workspace.currentTree();
    const found = await decide(tree, { ...request, cwd, workspace, baseTree, redact });
    const report = typeof found === "string"
      ? { passed: false, tree, reason: found, pass: null }
      : { passed: true, tree, reason: "the files are as they were when they passed", pass: found };
    return redactJson(report, redact);
  } finally {
    await removeFolder(stateDir);
  }
}
