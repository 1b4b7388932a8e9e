// The conditions under which a recorded pass still holds. Each gives its fault, or nothing.
import { CountersignError } from "../../base/errors.ts";
import { sameJson } from "../../base/json.ts";
import { pathInside } from "../../base/paths.ts";
import type { Redact } from "../../base/redact.ts";
import type { RuleSet } from "../checks/rules.ts";
import { readProjectFile } from "../config/project_file.ts";
import { resolveProfile } from "../config/resolve.ts";
import { dutiesFor, resolveSettings, type Settings } from "../config/settings.ts";
import { clip } from "../../base/text/escape.ts";
import { commitOf, gitMaybe, type GitOptions } from "../git/git.ts";
import { mayBeWork } from "../git/hidden.ts";
import type { Workspace } from "../git/workspace.ts";
import { keptCommand, type RecordedPass, sameCommand } from "../records/passes.ts";
import { needsNoRole } from "./cycle_record.ts";
import { profileIdsOf, reviewersOf } from "./reviewers.ts";
import { pathsOf, verifyFolder } from "./subject.ts";
import { joinCommands } from "./verify.ts";

/** A check under way. */
export interface Checking {
  /** The flags of the check. */
  wanted: { profile?: string; verify?: string; base?: string; rules?: RuleSet; examine?: boolean };
  git: GitOptions;
  workspace: Workspace;
  /** The files as they are now. */
  tree: string;
  /** The tree that `wanted.base` stands for. */
  baseTree: string | undefined;
  redact: Redact;
}

type Fault = string | undefined;

/** The id of a tree with no files, in SHA-1 and in SHA-256 repositories. */
const EMPTY_TREE = /^(4b825dc642cb6eb9|6ef19b41225c5369)/;

/** Paths for a message. */
export function somePaths(paths: readonly string[]): string {
  return clip(paths.join(", "), 200);
}

const madeElsewhere = ({ cwd }: RecordedPass): string =>
  `it was made in ${cwd}: pass that folder as --cwd`;

function otherPlace(pass: RecordedPass, { git, workspace }: Checking): Fault {
  if (pathInside(pass.cwd, git.cwd) === undefined) return madeElsewhere(pass);
  if (pass.excludes !== workspace.excludes) {
    return "the rules in .git/info/exclude or the global ignore file have changed since";
  }
}

/** Why the diff that passed may leave out part of what is new. */
async function otherBase({ base, tree }: RecordedPass, checking: Checking): Promise<Fault> {
  const { wanted, git, workspace, baseTree } = checking;
  if (base.tree === tree) return "it was for a task that changed nothing";
  if (baseTree && base.tree !== baseTree) return `its diff does not start at --base ${wanted.base}`;

  const dirty = "its task began with uncommitted changes, which no Role reviewed";
  if (base.commit === null) return baseTree || EMPTY_TREE.test(base.tree) ? undefined : dirty;
  const short = base.commit.slice(0, 12);
  const commit = await commitOf(base.commit, git);
  if (!commit) {
    return `its base ${short} is gone from this repository, as after a rebase: review again`;
  }
  if (baseTree) return undefined;

  const head = await workspace.head();
  const isBehindHead = head &&
    await gitMaybe(["merge-base", "--is-ancestor", commit, head], git) !== undefined;
  if (!isBehindHead) return `its base ${short} is not in the history of HEAD`;
  return await workspace.treeOf(commit) === base.tree ? undefined : dirty;
}

/** The flags over the project file: that of the pass's base, or if it has none, that of HEAD. */
async function settingsFor({ base }: RecordedPass, checking: Checking): Promise<Settings> {
  const { wanted: { verify, profile, rules }, git, workspace } = checking;
  const fileAt = (commit: string | null | undefined) =>
    commit ? readProjectFile({ ...git, commit }) : undefined;
  const file = await fileAt(base.commit) ?? await fileAt(await workspace.head());
  return resolveSettings(file, { verify, profile, rules });
}

function otherRules({ settings: made }: RecordedPass, wanted: Settings, examine = true): Fault {
  const isStrictEnough = made?.rules === "strict" || made?.rules === wanted.rules;
  if (wanted.rules && !isStrictEnough) {
    const used = made?.rules ? `the rules "${made.rules}"` : "no named rules";
    return `it was made under ${used}, not "${wanted.rules}"`;
  }
  if (wanted.rules && examine && !made?.examine) return "it was made with --no-examine";
  if (wanted.require_tests && !made?.require_tests) return `it was not made under "require_tests"`;
  const hasOverrides = Object.keys(wanted.signals).length > 0;
  if (hasOverrides && !sameJson(made?.signals, wanted.signals)) {
    return `it was not made under the project file's "signals"`;
  }
}

/** Why a pass was not made with what the flags and the project file ask for. */
async function otherSettings(pass: RecordedPass, checking: Checking): Promise<Fault> {
  const { wanted, git, workspace, tree, redact } = checking;
  const settings = await settingsFor(pass, checking);
  const changes = settings.paths.length > 0 ? await workspace.changes(pass.base.tree, tree) : [];
  const paths = pathsOf(changes);
  const duties = dutiesFor(settings, paths);
  const command = joinCommands(duties.verify);

  // The same command or Profile id can mean something else in another folder.
  const folder = verifyFolder(settings, workspace.root, git.cwd);
  const folders = command ? [folder] : [folder, git.cwd];
  if ((command || wanted.profile) && !folders.includes(pass.cwd)) return madeElsewhere(pass);

  const missing = duties.profiles.find((id) => !profileIdsOf(pass).includes(id));
  const used = pass.profile ? `the Profile "${pass.profile}"` : "no Profile";
  if (missing) return `it was made with ${used}, not "${missing}"`;
  if (!pass.profile && !needsNoRole(settings, paths)) return "no Role reviewed them";

  if (command && !sameCommand(pass, keptCommand(command, redact))) {
    const ran = pass.verify_command === null ? "no verify command" : `"${pass.verify_command}"`;
    const source = wanted.verify ? "--verify" : "the project file's";
    return `it was made with ${ran}, not with ${source} "${command}"`;
  }
  return otherRules(pass, settings, wanted.examine);
}

async function changedRoles(pass: RecordedPass, { git }: Checking): Promise<Fault> {
  const place = { ...git, cwd: pass.cwd, commit: pass.base.commit ?? undefined };
  try {
    const snapshots = await Promise.all(profileIdsOf(pass).map((id) => resolveProfile(id, place)));
    if (reviewersOf(snapshots).digest === pass.snapshot_digest) return undefined;
    return `the Profile "${pass.profile}" or its Roles have changed since`;
  } catch (error) {
    if (!(error instanceof CountersignError) || error.kind !== "invalid") throw error;
    return `its Profile can no longer be read: ${error.message}`;
  }
}

async function newlyHidden(pass: RecordedPass, { workspace, redact }: Checking): Promise<Fault> {
  const known = new Set(pass.hidden);
  const paths = (await workspace.hidden(pass.base.tree))
    .filter(mayBeWork)
    .map(({ path }) => path)
    .filter((path) => !known.has(path) && !known.has(redact(path)));
  if (paths.length > 0) return `new or personal ignore rules now hide ${somePaths(paths)}`;
}

const CONDITIONS = [otherPlace, otherBase, otherSettings, changedRoles, newlyHidden];

/** The first reason why a pass of these files does not hold, if there is one. */
export async function faultOfPass(pass: RecordedPass, checking: Checking): Promise<Fault> {
  for (const condition of CONDITIONS) {
    const fault = await condition(pass, checking);
    if (fault) return fault;
  }
}
