// Every check of a preflight and a few more, each reported and none thrown.
import { constants } from "node:fs";
import { access } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { type Env, folderFrom } from "../core/env.ts";
import { codeOf, CountersignError, type ErrorKind, messageOf } from "../core/errors.ts";
import { tasksFolder } from "../overseer/tasks/task.ts";
import { findProjectFolder, globalFolder } from "../roles/folders.ts";
import { listProfiles, resolveProfile } from "../roles/resolve.ts";
import type { Snapshot } from "../roles/snapshot.ts";
import {
  checkCredentials,
  checkVersion,
  modelsOf,
  observerModels,
  preflight,
  requireModel,
} from "../agents/pi/preflight.ts";
import type { Pi } from "../agents/pi/process.ts";
import { gitRoot } from "../workspace/git.ts";

/** One thing that was looked at. A `warning` stops no task. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
}

/** What to look at. */
export interface Diagnosis {
  cwd: string;
  pi: Pi;
  profile?: string;
  model?: string;
  /** Whether a Worker is to be started too. Then definitions matter only with a `profile`. */
  worker: boolean;
}

const exists = (path: string, mode?: number): Promise<boolean> =>
  access(path, mode).then(() => true, () => false);

async function writable(folder: string): Promise<void> {
  await access(folder, constants.W_OK).catch((error) => {
    if (codeOf(error) !== "ENOENT") throw error;
    return writable(dirname(folder));
  });
}

async function searchTools(env: Env): Promise<string> {
  const own = join(folderFrom(env, "PI_CODING_AGENT_DIR", ".pi", "agent"), "bin");
  const folders = [...(env.PATH ?? "").split(delimiter), own];
  for (const names of [["rg"], ["fd", "fdfind"]]) {
    const places = folders.flatMap((folder) => names.map((name) => join(folder, name)));
    if ((await Promise.all(places.map((path) => exists(path)))).includes(true)) continue;
    throw new Error(`${names[0]} is missing: install it, or Pi will try to download it`);
  }
  return "rg and fd are there, for grep and find";
}

/** Runs the checks, sending no prompt. `fault` is the kind of the first that failed. */
export async function diagnose(
  { cwd, pi, profile, model, worker }: Diagnosis,
): Promise<{ checks: Check[]; fault?: ErrorKind }> {
  const { env } = pi;
  const checks: Check[] = [];
  let fault: ErrorKind | undefined;
  async function check(name: string, look: () => Promise<string>, vital = true): Promise<boolean> {
    try {
      checks.push({ name, status: "ok", detail: await look() });
      return true;
    } catch (error) {
      checks.push({ name, status: vital ? "failed" : "warning", detail: messageOf(error) });
      if (vital) fault ??= error instanceof CountersignError ? error.kind : "failed";
      return false;
    }
  }

  if (!worker) {
    await check("project folder", async () => await findProjectFolder(cwd) ?? "none");
    await check("global folder", async () => {
      const folder = globalFolder(env, cwd);
      return folder && await exists(folder) ? folder : "none";
    });
    await check("definitions", async () => {
      const { profiles, invalid } = await listProfiles({ cwd, env });
      const faults = invalid.map(({ message }) => message).join("\n");
      if (faults) throw new CountersignError("invalid", "invalid_file", faults);
      const ids = profiles.map(({ id }) => id).join(", ");
      return ids ? `Profiles: ${ids}` : 'no Profile: "overseer init" writes one';
    }, profile === undefined);
  }
  let snapshot: Snapshot | undefined;
  if (profile !== undefined) {
    await check(`Profile ${profile}`, async () => {
      snapshot = await resolveProfile(profile, { cwd, env });
      return `Roles: ${Object.keys(snapshot.roles).join(", ") || "none"}`;
    });
  }
  await check("git work tree", () => gitRoot({ cwd, env }), worker && profile !== undefined);
  await check("tasks folder", () => writable(tasksFolder(env)).then(() => tasksFolder(env)));
  await check("search tools", () => searchTools(env), false);
  if (!await check("Pi", () => checkVersion(pi))) return { checks, fault };

  if (worker) {
    await check(
      "Worker's model",
      async () => model = (await preflight(pi, { model, workerCwd: cwd }))!,
    );
  }
  const models = snapshot && await observerModels(pi);
  for (const [name, user] of snapshot ? modelsOf(snapshot, model ?? models!.preferred) : []) {
    await check("Observers' model", async () => {
      await checkCredentials(pi, requireModel(name, models!, user));
      return `${name}, with credentials`;
    });
  }
  return { checks, fault };
}
