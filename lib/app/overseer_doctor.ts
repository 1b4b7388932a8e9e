// Every check of a preflight and a few more, each reported and none thrown.
import { constants } from "node:fs";
import { access } from "node:fs/promises";
import { dirname } from "node:path";
import { NO_VERIFY } from "../overseer/agents/hooks/health.ts";
import type { Env } from "../base/env.ts";
import { codeOf, CountersignError, type ErrorKind } from "../base/errors.ts";
import { modelUses } from "../overseer/observers/agent.ts";
import { tasksFolder } from "../overseer/tasks/task.ts";
import { findProjectFolder, globalFolder } from "../overseer/config/folders.ts";
import { allNamed, type ProjectKeys, readProjectFile } from "../overseer/config/project_file.ts";
import { listProfiles, resolveProfile } from "../overseer/config/resolve.ts";
import { modelFor } from "../overseer/config/settings.ts";
import type { Snapshot } from "../overseer/config/snapshot.ts";
import { gitRoot } from "../overseer/git/git.ts";
import type { Host } from "../overseer/session/host.ts";
import { agentFor, AGENTS, openAgents } from "./agents.ts";
import { type Check, Checklist } from "./doctor/checklist.ts";
import { checkHooks } from "./doctor/hook_checks.ts";

/** What to look at. What is left out comes from the project file. */
export interface Diagnosis {
  cwd: string;
  env: Env;
  /** Whether a Worker is to be started too. Then definitions matter only with a `profile`. */
  startsWorker: boolean;
  worker?: string;
  observer?: string;
  /** The program that `--pi` names. */
  pi?: string;
  profile?: string;
  /** The Worker's model. */
  model?: string;
  /** Whether to run verify, and rehearse an examination. */
  tryIt?: boolean;
}

async function writable(folder: string): Promise<void> {
  await access(folder, constants.W_OK).catch((error) => {
    if (codeOf(error) !== "ENOENT") throw error;
    return writable(dirname(folder));
  });
}

async function checkDefinitions(list: Checklist, { cwd, env, profile }: Diagnosis): Promise<void> {
  await list.check("project folder", async () => await findProjectFolder(cwd) ?? "none");
  await list.check("global folder", async () => {
    const folder = globalFolder(env, cwd);
    return folder ? await access(folder).then(() => folder, () => "none") : "none";
  });
  async function describeProfiles(): Promise<string> {
    const { profiles, invalid } = await listProfiles({ cwd, env });
    const faults = invalid.map(({ message }) => message).join("\n");
    if (faults) throw new CountersignError("invalid", "invalid_file", faults);
    const ids = profiles.map(({ id }) => id).join(", ");
    return ids ? `Profiles: ${ids}` : 'no Profile: "overseer init" writes one';
  }
  await list.check("definitions", describeProfiles, { vital: profile === undefined });
}

async function checkProjectFile(list: Checklist, { cwd, env }: Diagnosis): Promise<ProjectKeys> {
  let keys: ProjectKeys = {};
  await list.check("project file", async () => {
    const file = await readProjectFile({ cwd, env });
    if (!file) return 'none: "overseer init" writes one';
    keys = file.keys;
    const shown = (["verify", "rules", "profile"] as const)
      .map((key) => `${key}: ${keys[key] ?? "none"}`);
    return shown.join("; ");
  });
  return keys;
}

/** Gives the Profile's snapshot, or none if it is invalid. */
async function checkProfile(
  list: Checklist,
  { cwd, env }: Diagnosis,
  id: string,
): Promise<Snapshot[]> {
  const found: Snapshot[] = [];
  await list.check(`Profile ${id}`, async () => {
    const snapshot = await resolveProfile(id, { cwd, env });
    found.push(snapshot);
    return `Roles: ${Object.keys(snapshot.roles).join(", ") || "none"}`;
  });
  return found;
}

/** Checks the Worker if there is one, and each agent that would run the Roles. */
async function checkAgents(
  list: Checklist,
  asked: Diagnosis,
  { keys, hosts, snapshots }: { keys: ProjectKeys; hosts: Host[]; snapshots: Snapshot[] },
): Promise<void> {
  const { cwd, startsWorker } = asked;
  const hasProfile = snapshots.length > 0;
  const roleModels = snapshots.flatMap((snapshot) => modelUses(snapshot));
  const agents = openAgents(asked);
  const worker = agents.worker(asked.worker ?? keys.worker);
  const named = asked.observer ?? keys.observer;
  const usual = hosts.length > 0 && !asked.pi
    ? [...new Set(hosts.map((host) => host.observer ?? host.name))]
    : [worker.name];
  const observers = (named ? [named] : usual).map((name) => agents.observer(name));

  const check = list.check.bind(list);
  const inUse = startsWorker ? [worker, ...observers] : observers;
  // A project file that asks for no Role and names no agent needs none, not even the default.
  const namesAgent = Boolean(named ?? keys.worker ?? asked.pi);
  const needsNone = Object.keys(keys).length > 0 && !startsWorker && !hasProfile && !namesAgent;
  for (const agent of AGENTS.filter((agent) => inUse.some(({ name }) => name === agent.name))) {
    const checks = await agent.checks?.(asked);
    if (checks && !await checks.program(check, !needsNone)) return;
  }

  let workerModel = asked.model;
  if (startsWorker) {
    await list.check("Worker's model", async () => {
      workerModel = await worker.preflight({ cwd, model: asked.model });
      return workerModel ?? `${worker.name}'s default`;
    });
  }
  for (const observer of observers) {
    // One agent's model means nothing to another.
    const sharedModel = !startsWorker || observer.name === worker.name ? workerModel : undefined;
    const filesModel = modelFor(observer.name, keys);
    const fallback = startsWorker ? filesModel ?? sharedModel : sharedModel ?? filesModel;
    const checks = await agentFor("observer", observer.name).checks?.(asked);
    if (checks) {
      if (hasProfile) await checks.models(check, roleModels, fallback);
      continue;
    }
    await list.check(`Observer ${observer.name}`, async () => {
      if (!hasProfile && !named) return "not needed: no Profile is chosen";
      const uses = hasProfile ? roleModels : [{ model: null, user: "the Roles" }];
      return `ready, with ${await observer.preflight(uses, fallback) ?? "its default model"}`;
    });
  }
}

/** Runs the checks, sending no prompt. `fault` is the kind of the first that failed. */
export async function diagnose(asked: Diagnosis): Promise<{ checks: Check[]; fault?: ErrorKind }> {
  const { cwd, env, startsWorker } = asked;
  const list = new Checklist();
  if (!startsWorker) await checkDefinitions(list, asked);
  const keys = await checkProjectFile(list, asked);

  // `delegate` runs Roles only with --oversee, whatever the project file says.
  const ofProject = startsWorker ? [] : allNamed(keys, "profile");
  const profiles = asked.profile ? [asked.profile] : ofProject;
  const snapshots = [];
  for (const id of profiles) snapshots.push(...await checkProfile(list, asked, id));

  const hosts = startsWorker ? [] : await checkHooks(list, cwd, env);
  if (hosts.length > 0 && allNamed(keys, "verify").length === 0) list.warn("verify", NO_VERIFY);
  const needsGit = startsWorker && profiles.length > 0;
  const inGit = await list.check("git work tree", () => gitRoot({ cwd, env }), { vital: needsGit });
  if (inGit) {
    const { checkExamination } = await import("./doctor/examination_checks.ts");
    await checkExamination(list, asked);
  }
  await list.check("tasks folder", () => writable(tasksFolder(env)).then(() => tasksFolder(env)));
  await checkAgents(list, asked, { keys, hosts, snapshots });
  return { checks: list.checks, fault: list.fault };
}
