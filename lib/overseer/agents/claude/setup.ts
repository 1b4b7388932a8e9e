// Installs our hooks in Claude Code's settings, and checks that it would run them.
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";
import { isObject } from "../../../base/json.ts";
import type { HookSetup, HostPlace } from "../../session/host.ts";
import { commonEntries } from "../hooks/entries.ts";
import { type FoundHooks, installationOf, notRunning, PLUGIN } from "../hooks/health.ts";
import {
  type HooksFile,
  installHooks,
  readHooksFile,
  readHooksFiles,
  uninstallHooks,
} from "../hooks/hooks_file.ts";
import { isOnPath } from "../hooks/program.ts";
import { CLAUDE_HOST, TIMEOUTS } from "./host.ts";
import { rejectedSettings } from "./settings.ts";

const { name, projectFile, personalFile } = CLAUDE_HOST;
const entriesFor = commonEntries(name, TIMEOUTS);

function userFile(env: Env): string {
  return join(folderFrom(env, "CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
}

function enablesPlugin(files: HooksFile[]): boolean {
  const lists = files.map(({ settings }) => settings.enabledPlugins).filter(isObject);
  const plugins = Object.entries(Object.assign({}, ...lists));
  return plugins.some(([id, enabled]) => id.startsWith(PLUGIN) && enabled === true);
}

function holdsOurHooks(file: HooksFile): boolean {
  return file.entries.length > 0 || enablesPlugin([file]);
}

async function readSettings({ project, env }: HostPlace): Promise<FoundHooks> {
  const paths = [userFile(env), join(project, projectFile), join(project, personalFile)];
  const files = await readHooksFiles(paths);
  return { project, env, files, plugin: enablesPlugin(files) };
}

function requireEnabled({ files }: FoundHooks): void {
  const deciding = files.findLast(({ settings }) => settings.disableAllHooks !== undefined);
  if (deciding?.settings.disableAllHooks === true) {
    throw notRunning(`${deciding.path} turns every hook off: take "disableAllHooks" out of it`);
  }
}

/** Throws if Claude Code rejects a file that holds our hooks, or turns our plugin on. */
async function requireLoaded({ files, project, env }: FoundHooks): Promise<void> {
  const needed = await Promise.all(files.filter(holdsOurHooks).map(({ path }) => realpath(path)));
  for (const { path, cause } of await rejectedSettings(project, env)) {
    if (!needed.includes(await realpath(path).catch(() => path))) continue;
    throw notRunning(`Claude Code skips all of ${path}, hooks too, until you fix this: ${cause}`);
  }
}

async function checkRuns(found: FoundHooks): Promise<string> {
  requireEnabled(found);
  // An editor's extension brings its own copy, so a missing program is no fault.
  if (!await isOnPath("claude", found.env)) {
    return 'enabled; "claude" is not on the PATH, so it was not asked whether it loads them';
  }
  await requireLoaded(found);
  return "enabled; they run in any folder that you have trusted";
}

export const SETUP: HookSetup = {
  userFile,
  projectVariable: "CLAUDE_PROJECT_DIR",
  async install(file, program) {
    const changed = await installHooks(file, entriesFor(program));
    const isOff = (await readHooksFile(file)).settings.disableAllHooks === true;
    const warning =
      'This file has "disableAllHooks": true, so no hook runs until you take that out.';
    return { changed, warnings: isOff ? [warning] : [] };
  },
  uninstall: uninstallHooks,
  nextStep: 'Start "claude" as usual. It is sent back to work if it stops on a red or gamed run. ' +
    '"overseer doctor" tells whether it loads the hooks.',
  onlyFromTheTop: "Claude Code loads a project's hooks only if it is started in the folder that " +
    'holds .claude. To cover subfolders too, run "overseer install claude --user"',
  async find(place) {
    const found = await readSettings(place);
    const installation = installationOf(name, entriesFor, found, checkRuns);
    // A project can turn the plugin on for itself alone.
    return installation && { ...installation, forUser: holdsOurHooks(found.files[0]!) };
  },
  async requireStopHook(place) {
    const found = await readSettings(place);
    const events = found.files.flatMap(({ entries }) => entries).map(({ event }) => event);
    if (!found.plugin && !events.includes("Stop")) {
      throw notRunning("the settings no longer hold the Stop hook");
    }
    requireEnabled(found);
  },
};
