// Installs our hooks in Gemini CLI's settings, and checks that it would run them.
import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Env, folderFrom, setting } from "../../../base/env.ts";
import { objectOf } from "../../../base/json.ts";
import { pathInside } from "../../../base/paths.ts";
import type { HookSetup, HostPlace } from "../../session/host.ts";
import { type HookEntry, orIfBroken } from "../hooks/entries.ts";
import { type FoundHooks, installationOf, notRunning, readOtherSettings } from "../hooks/health.ts";
import { installHooks, readHooksFiles, uninstallHooks } from "../hooks/hooks_file.ts";
import { GEMINI_HOST, TIMEOUTS } from "./host.ts";

const { name, projectFile } = GEMINI_HOST;
const SYNTAX = { comments: true };
/** What `/hooks` lists, and what `hooksConfig.disabled` holds to turn ours off. */
const HOOK_NAME = "countersign";

function entriesFor(program: string): Record<string, HookEntry> {
  // Every event needs the fallback: a missing program would refuse prompts and hide tools' results.
  const command = orIfBroken(`${program} hook --host ${name}`);
  const entries = Object.entries(TIMEOUTS).map(([event, seconds]) => [
    event,
    { type: "command", name: HOOK_NAME, command, timeout: seconds * 1000 },
  ]);
  return Object.fromEntries(entries);
}

function userFile(env: Env): string {
  return join(folderFrom(env, "GEMINI_CLI_HOME"), ".gemini", "settings.json");
}

function requireEnabled({ files }: FoundHooks): void {
  const configs = files.map(({ path, settings }) => ({
    path,
    hooks: objectOf(settings.hooksConfig),
  }));
  const deciding = configs.findLast(({ hooks }) => hooks.enabled !== undefined);
  if (deciding?.hooks.enabled === false) {
    throw notRunning(`${deciding.path} turns every hook off: take "hooksConfig.enabled" out of it`);
  }
  const disabling = configs.find(({ hooks }) => [hooks.disabled].flat().includes(HOOK_NAME));
  if (disabling) {
    throw notRunning(`${disabling.path} turns them off: type "/hooks enable ${HOOK_NAME}"`);
  }
}

/** The longest rule that covers the project decides. */
async function isListedAsTrusted({ project, env }: HostPlace): Promise<boolean> {
  const list = setting(env, "GEMINI_CLI_TRUSTED_FOLDERS_PATH") ??
    join(dirname(userFile(env)), "trustedFolders.json");
  const rules = Object.entries(await readOtherSettings(list));
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  for (const [path, level] of rules.sort(([a], [b]) => b.length - a.length)) {
    const folder = await real(level === "TRUST_PARENT" ? dirname(path) : path);
    if (pathInside(folder, await real(project)) !== undefined) return level !== "DO_NOT_TRUST";
  }
  return false;
}

async function isTrusted(found: FoundHooks): Promise<boolean> {
  const { GEMINI_CLI_TRUST_WORKSPACE: trust, GEMINI_RESTRICTED_MODE: restricted } = found.env;
  if (trust === "false" || restricted === "true") return false;
  const asks = objectOf(objectOf(found.files[0]!.settings.security).folderTrust).enabled;
  return trust === "true" || asks === false || await isListedAsTrusted(found);
}

async function checkRuns(found: FoundHooks): Promise<string> {
  requireEnabled(found);
  if (await isTrusted(found)) return "enabled, in a trusted folder";
  throw notRunning(
    'Gemini CLI runs no hook until you trust this folder: start "gemini" here, and trust it',
  );
}

export const SETUP: HookSetup = {
  userFile,
  async install(file, program) {
    return { changed: await installHooks(file, entriesFor(program), SYNTAX), warnings: [] };
  },
  uninstall: (file) => uninstallHooks(file, SYNTAX),
  nextStep: 'Start "gemini" and trust the folder when it asks: until you do, it runs no hook. ' +
    '"overseer doctor" tells whether it is trusted.',
  onlyFromTheTop: "Gemini CLI loads a project's hooks only if it is started in the folder that " +
    'holds .gemini. To cover subfolders too, run "overseer install gemini --user"',
  async find({ project, env }) {
    const files = await readHooksFiles([userFile(env), join(project, projectFile)], SYNTAX);
    return installationOf(name, entriesFor, { project, env, files }, checkRuns);
  },
};
