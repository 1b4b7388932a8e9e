// Installs our hooks as a file of Copilot CLI's, and checks that it would run them.
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";
import { stringOf } from "../../../base/json.ts";
import { pathInside } from "../../../base/paths.ts";
import type { HookSetup, HostPlace } from "../../session/host.ts";
import { DID_NOT_RUN, type HookEntry, orIfBroken } from "../hooks/entries.ts";
import { type FoundHooks, installationOf, notRunning, readOtherSettings } from "../hooks/health.ts";
import { installHooks, readHooksFiles, uninstallHooks } from "../hooks/hooks_file.ts";
import { COPILOT_HOST, progress, TIMEOUTS } from "./host.ts";

const { name, projectFile } = COPILOT_HOST;

/** Each can turn off every hook. It also reads Claude Code's. */
const PROJECT_SETTINGS = [
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
];

function entriesFor(program: string): Record<string, HookEntry> {
  const call = `${program} hook --host ${name}`;
  const entries = Object.entries(TIMEOUTS).map(([event, timeout]) => {
    const command = event === "Stop" ? orIfBroken(call, progress(DID_NOT_RUN)) : call;
    return [event, { type: "command", command, timeout }];
  });
  return Object.fromEntries(entries);
}

function inHome(env: Env, ...names: string[]): string {
  return join(folderFrom(env, "COPILOT_HOME", ".copilot"), ...names);
}

function userFile(env: Env): string {
  return inHome(env, "hooks", "countersign.json");
}

async function requireEnabled({ project, env, files }: FoundHooks): Promise<void> {
  const paths = [
    inHome(env, "settings.json"),
    ...PROJECT_SETTINGS.map((file) => join(project, file)),
    ...files.map(({ path }) => path),
  ];
  for (const path of paths) {
    if ((await readOtherSettings(path)).disableAllHooks !== true) continue;
    throw notRunning(`${path} turns the hooks off: take "disableAllHooks" out of it`);
  }
}

async function isTrusted({ project, env }: HostPlace): Promise<boolean> {
  if (env.COPILOT_ALLOW_ALL === "true") return true;
  const { trustedFolders } = await readOtherSettings(inHome(env, "config.json"));
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  for (const folder of [trustedFolders].flat().map(stringOf).filter(Boolean)) {
    if (pathInside(await real(folder), await real(project)) !== undefined) return true;
  }
  return false;
}

async function checkRuns(found: FoundHooks): Promise<string> {
  await requireEnabled(found);
  if (found.files[0]!.entries.length === 0 && !await isTrusted(found)) {
    throw notRunning(
      "Copilot CLI skips a project's hooks until you trust the folder: " +
        'start "copilot" here, and have it remember the folder',
    );
  }
  // That list holds hashes, so it does not say whose hooks they are.
  const { disabledHooks } = await readOtherSettings(inHome(found.env, "settings.json"));
  const someAreOff = Array.isArray(disabledHooks) && disabledHooks.length > 0;
  return someAreOff ? 'enabled, unless they are among your "disabledHooks"' : "enabled and trusted";
}

export const SETUP: HookSetup = {
  userFile,
  async install(file, program) {
    return { changed: await installHooks(file, entriesFor(program)), warnings: [] };
  },
  uninstall: uninstallHooks,
  nextStep: 'Start "copilot" and trust the folder when it asks: until you do, it skips a ' +
    'project\'s hooks in silence. "overseer doctor" tells whether it is trusted.',
  async find({ project, env }) {
    const files = await readHooksFiles([userFile(env), join(project, projectFile)]);
    return installationOf(name, entriesFor, { project, env, files }, checkRuns);
  },
};
