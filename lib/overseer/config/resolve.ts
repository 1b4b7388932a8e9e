// From the files that a folder can see to the snapshot of one Profile.
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { invalidFile, type Problem, suggest } from "../../base/user_files/problems.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { type Entry, inForce, readCatalog } from "./catalog.ts";
import {
  findProjectFolder,
  folderScope,
  globalFolder,
  PROJECT_FOLDER,
  type Scope,
} from "./folders.ts";
import {
  completeProfile,
  completeRole,
  parseProfile,
  parseRole,
  type ProfileDefinition,
  type RoleDefinition,
} from "./schema.ts";
import { freezeSnapshot, type Profile, roleIdsOf, type Snapshot, type Source } from "./snapshot.ts";

/** Where to look for Roles and Profiles. */
export interface ResolveOptions {
  /** The project's definitions are in the nearest `.agents/overseers` at or above this folder. */
  cwd: string;
  /** `AGENT_OVERSEERS_HOME`, else the home folder, says where the global definitions are. */
  env: Readonly<Record<string, string | undefined>>;
  /** Read the project's definitions from this git commit, and not from the work tree. */
  commit?: string;
  /** Look at no project. */
  globalOnly?: boolean;
}

/** The Profiles that a folder can see. */
export interface ProfileList {
  /** Those that resolve, by id. */
  profiles: { id: string; description: string; source: Source; path: string }[];
  /** Each Role or Profile file that cannot be used. `message` has one line for each mistake. */
  invalid: { path: string; message: string }[];
}

/** A Role file as it is on disk now. */
export interface RoleFile {
  path: string;
  /** Its text, without a BOM and with LF line ends. */
  text: string;
  /** Give this to `completeRole` for a Role that can run. */
  definition: RoleDefinition;
}

interface Catalogs {
  folders: string[];
  profiles: Entry<ProfileDefinition>[];
  roles: Entry<RoleDefinition>[];
}

async function readCatalogs(...candidates: (Scope | undefined)[]): Promise<Catalogs> {
  const scopes = candidates.filter((scope) => scope !== undefined);
  return {
    folders: scopes.map((scope) => scope.folder),
    profiles: await readCatalog(scopes, "profiles", parseProfile),
    roles: await readCatalog(scopes, "roles", parseRole),
  };
}

async function workTreeScope(cwd: string): Promise<Scope | undefined> {
  const folder = await findProjectFolder(cwd);
  return folder === undefined ? undefined : folderScope("project", folder);
}

function globalScope(env: Env, cwd: string): Scope | undefined {
  const folder = globalFolder(env, cwd);
  return folder === undefined ? undefined : folderScope("global", folder);
}

function unknown(what: "Role" | "Profile", id: string, catalogs: Catalogs): string {
  const entries: Entry<unknown>[] = what === "Role" ? catalogs.roles : catalogs.profiles;
  const known = [...new Set(entries.map((entry) => entry.id))].sort();
  const place = catalogs.folders.length > 0 ? ` in ${catalogs.folders.join(" or ")}` : "";
  const fix = known.length > 0 ? suggest(id, known) : '"overseer init" writes some to start from';
  return oneLine(`there is no ${what} "${clip(id, 100)}"${place}: ${fix}`);
}

/** What is wrong with the Roles that a Profile names, each at the line that names it. */
function referenceProblems(
  path: string,
  profile: ProfileDefinition,
  catalogs: Catalogs,
): Problem[] {
  return roleIdsOf(profile).flatMap((id) => {
    const line = profile.lineOf(
      profile.roles.includes(id)
        ? ["roles", profile.roles.indexOf(id)]
        : ["terminal_review", "roles", profile.terminal_review.roles.indexOf(id)],
    );
    const [role] = inForce(catalogs.roles, id);
    if (role?.definition?.enabled) return [];
    const message = !role
      ? unknown("Role", id, catalogs)
      : role.definition
      ? `the Role "${id}" is disabled: remove it here, or set "enabled: true" in ${role.path}`
      : `the Role "${id}" is invalid: fix ${role.path}`;
    return [{ path, line, message }];
  });
}

function soundEntry<Definition>(
  what: "Role" | "Profile",
  id: string,
  catalog: readonly Entry<Definition>[],
  catalogs: Catalogs,
): Entry<Definition> & { definition: Definition } {
  const entries = inForce(catalog, id);
  const [entry] = entries;
  if (entry?.definition) return { ...entry, definition: entry.definition };
  if (entry) throw invalidFile(...entries.flatMap(({ problems }) => problems));
  const code = `unknown_${what.toLowerCase()}`;
  throw new CountersignError("invalid", code, unknown(what, id, catalogs), { id });
}

function snapshotOf(id: string, catalogs: Catalogs): Snapshot {
  const { path, source, definition } = soundEntry("Profile", id, catalogs.profiles, catalogs);
  const entries = roleIdsOf(definition).flatMap((role) => inForce(catalogs.roles, role));
  const problems = [
    ...new Set(entries.flatMap((entry) => entry.problems)),
    ...referenceProblems(path, definition, catalogs),
  ];
  if (problems.length > 0) throw invalidFile(...problems);
  const profile = completeProfile(definition, source);
  const roles = entries.map((entry) => completeRole(entry.definition!, entry.source, profile));
  return freezeSnapshot(profile, roles);
}

/** Throws if the work tree has a definition that the Profile needs and the commit lacks. */
function requireCommitted(id: string, commit: string, committed: Catalogs, now: Catalogs): void {
  function check(what: string, id: string, kind: "profiles" | "roles"): void {
    const [before] = inForce<unknown>(committed[kind], id);
    if (before?.source === "project" || inForce<unknown>(now[kind], id).length === 0) return;
    const message = `the ${what} "${id}" is in the work tree but not in ${commit}, ` +
      `from which it is read: commit \`${PROJECT_FOLDER}\` first`;
    throw new CountersignError("invalid", "uncommitted_definition", message, { id, commit });
  }
  check("Profile", id, "profiles");
  const profile = inForce(committed.profiles, id)[0]?.definition;
  for (const role of profile ? roleIdsOf(profile) : []) check("Role", role, "roles");
}

/**
 * Finds a Profile and its Roles, checks them and freezes them. Only with `commit` does it start a
 * process (git). Throws `unknown_profile`, `uncommitted_definition`, or `invalid_file` with every
 * mistake in the files that this Profile needs.
 */
export async function resolveProfile(id: string, options: ResolveOptions): Promise<Snapshot> {
  const { cwd, env, commit, globalOnly } = options;
  const global = globalScope(env, cwd);
  if (globalOnly) return snapshotOf(id, await readCatalogs(global));
  const workTree = await workTreeScope(cwd);
  if (commit === undefined) return snapshotOf(id, await readCatalogs(workTree, global));
  const { commitScope } = await import("./committed.ts");
  const committed = await readCatalogs(await commitScope(commit, { cwd, env }), global);
  requireCommitted(id, commit, committed, await readCatalogs(workTree));
  return snapshotOf(id, committed);
}

/** Lists the Profiles in force that resolve, and every invalid Role or Profile file. */
export async function listProfiles(
  { cwd, env }: Pick<ResolveOptions, "cwd" | "env">,
): Promise<ProfileList> {
  const catalogs = await readCatalogs(await workTreeScope(cwd), globalScope(env, cwd));
  const list: ProfileList = { profiles: [], invalid: [] };
  function report(path: string, problems: Problem[]): void {
    if (problems.length > 0) list.invalid.push({ path, message: invalidFile(...problems).message });
  }
  for (const entry of catalogs.profiles) {
    const { id, source, path, definition } = entry;
    report(path, entry.problems);
    if (!definition || inForce(catalogs.profiles, id)[0] !== entry) continue;
    const problems = referenceProblems(path, definition, catalogs);
    report(path, problems);
    if (problems.length > 0) continue;
    list.profiles.push({ id, description: definition.description, source, path });
  }
  for (const { path, problems } of catalogs.roles) report(path, problems);
  list.profiles.sort((a, b) => a.id < b.id ? -1 : 1);
  return list;
}

/** The sound Profiles in force that list a Role, whether or not that Role is sound. */
export async function profilesListing(
  role: string,
  { cwd, env }: Pick<ResolveOptions, "cwd" | "env">,
): Promise<Profile[]> {
  const { profiles } = await readCatalogs(await workTreeScope(cwd), globalScope(env, cwd));
  return profiles.filter((entry) => inForce(profiles, entry.id)[0] === entry)
    .flatMap(({ definition, source }) => definition ? completeProfile(definition, source) : [])
    .filter((profile) => roleIdsOf(profile).includes(role));
}

/** Reads one Role file on its own, such as a draft. Throws `invalid_file`. */
export async function readRoleFile(path: string, stem?: string): Promise<RoleFile> {
  const text = await readUserFile(path);
  return { path, text, definition: parseRole(text, path, stem) };
}

/** The file of the Role in force for an id, enabled or not. Throws `unknown_role`, `invalid_file`. */
export async function findRole(
  id: string,
  { cwd, env, commit }: Omit<ResolveOptions, "globalOnly">,
): Promise<RoleFile & { source: Source }> {
  const project = commit === undefined
    ? await workTreeScope(cwd)
    : await (await import("./committed.ts")).commitScope(commit, { cwd, env });
  const catalogs = await readCatalogs(project, globalScope(env, cwd));
  const { path, text, definition, source } = soundEntry("Role", id, catalogs.roles, catalogs);
  return { path, text, definition, source };
}
