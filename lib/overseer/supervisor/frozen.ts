// What a task's first attempt fixes for all its attempts, so that a Worker cannot relax it.
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import type { RuleSet } from "../checks/rules.ts";
import { type ProjectFile, readProjectFile } from "../config/project_file.ts";
import { resolveSettings, type Settings } from "../config/settings.ts";
import { parseSnapshot, type Snapshot } from "../config/snapshot.ts";
import type { Store } from "../../store/store.ts";
import { commitOf, type GitOptions } from "../git/git.ts";
import { readRecord, recordText } from "../records/stored.ts";
import { projectShape } from "../records/shapes.ts";
import type { Base } from "../git/base.ts";
import type { SupervisorOptions } from "./contract.ts";

/** A task's `project.json`. */
export interface FrozenProject {
  file: ProjectFile | null;
  /** The first attempt's flags. */
  rules?: RuleSet;
  examine?: boolean;
  sandbox?: boolean;
  require_tests?: boolean;
  mutate?: boolean;
  /** The Profiles that the file names, if it chooses the Roles by path. */
  snapshots: Snapshot[];
  /** What ignore rules already hid, which is none of the Worker's doing. */
  hidden: string[];
}

/** Stores the snapshot for a task's first attempt, and holds later attempts to it. */
export async function freeze(store: Store, snapshot: Snapshot | undefined): Promise<void> {
  const text = snapshot && recordText(snapshot);
  const frozen = await store.read("snapshot.json");
  const digest = text && parseSnapshot(text).digest;
  if (frozen === undefined) return text ? store.replace("snapshot.json", text) : undefined;
  if (parseSnapshot(frozen).digest === digest) return;
  const message = "this task began under another snapshot: use that one, or start a new task";
  throw new CountersignError("invalid", "snapshot_changed", message);
}

/** The options over the project file. The file's Profiles count only if they are asked for. */
export function settingsOf(project: FrozenProject, options: SupervisorOptions): Settings {
  const { verify, snapshot, profileByPath } = options;
  return resolveSettings(project.file ?? undefined, {
    verify: verify?.trim() ? verify : undefined,
    rules: options.rules ?? project.rules,
    sandbox: options.sandbox ?? project.sandbox,
    require_tests: options.requireTests ?? project.require_tests,
    mutate: options.mutate ?? project.mutate,
    profile: profileByPath ? undefined : snapshot?.profile.id ?? "",
  });
}

async function profilesOf(settings: Settings, cwd: string, env: Env): Promise<Snapshot[]> {
  const { resolveProfile } = await import("../config/resolve.ts");
  const ids = new Set([settings, ...settings.paths].flatMap(({ profile }) => profile ?? []));
  return Promise.all([...ids].map((id) => resolveProfile(id, { cwd, env })));
}

/** Reads the project for a task's first attempt. */
export async function readProject(options: SupervisorOptions, cwd: string): Promise<FrozenProject> {
  const { env, baseCommit, rules, examine, sandbox, mutate, requireTests: require_tests } = options;
  const place = { cwd, env };
  // With a base commit the Worker has already been at work, and may have edited the file.
  const committed = baseCommit && await readProjectFile({ ...place, commit: baseCommit });
  const file = committed || (await readProjectFile(place) ?? null);
  const flags = { rules, examine, sandbox, mutate, require_tests };
  const project: FrozenProject = { file, ...flags, snapshots: [], hidden: [] };
  if (!options.profileByPath) return project;
  return { ...project, snapshots: await profilesOf(settingsOf(project, options), cwd, env) };
}

/** The project as it was frozen. A task of the first release has none. */
export async function frozenProject(store: Store): Promise<FrozenProject> {
  const kept = await readRecord<FrozenProject>(store, "project.json", projectShape);
  if (!kept) return { file: null, snapshots: [], hidden: [] };
  return { ...kept, snapshots: kept.snapshots.map((each) => parseSnapshot(JSON.stringify(each))) };
}

/** Gives plain words for a git error that comes of the base commit being gone. */
export async function explainLostBase(
  error: unknown,
  { commit }: Base,
  git: GitOptions,
): Promise<unknown> {
  const isLost = commit && await commitOf(commit, git).then((found) => !found, () => false);
  if (!isLost) return error;
  const message = `this task began at the commit ${commit.slice(0, 12)}, which the repository ` +
    'no longer has, as after a rebase and "git gc": start a new task';
  return new CountersignError("failed", "missing_commit", message, { commit });
}
