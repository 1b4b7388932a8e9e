// Installs our hooks in Codex's settings, and checks that it would run them.
import { dirname, join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";
import { readSettingsText } from "../../../base/text/decode.ts";
import type { HookSetup, HostPlace } from "../../session/host.ts";
import { commonEntries, programOf } from "../hooks/entries.ts";
import { installationOf, notRunning, PLUGIN } from "../hooks/health.ts";
import { installHooks, readHooksFiles, uninstallHooks } from "../hooks/hooks_file.ts";
import { CODEX_HOST, TIMEOUTS } from "./host.ts";
import { listCodexHooks } from "./trust.ts";

const { name, projectFile } = CODEX_HOST;
const entriesFor = commonEntries(name, TIMEOUTS);
const APPROVE = 'start "codex" here, and approve';

function userFile(env: Env): string {
  return join(folderFrom(env, "CODEX_HOME", ".codex"), "hooks.json");
}

async function hasPlugin(env: Env): Promise<boolean> {
  const config = join(dirname(userFile(env)), "config.toml");
  return (await readSettingsText(config)).includes(`[plugins."${PLUGIN}`);
}

async function checkRuns({ project, env }: HostPlace): Promise<string> {
  const listed = await listCodexHooks(project, env);
  const ours = listed.hooks.filter(({ command }) => command && programOf(command));
  if (ours.length === 0 && listed.projectUntrusted) {
    throw notRunning(`Codex has not been told to trust this project: ${APPROVE}`);
  }
  if (ours.length === 0) {
    throw notRunning('Codex loads none of them: look for "hooks = false" in its config.toml files');
  }
  for (const event of Object.keys(TIMEOUTS)) {
    const hooks = ours.filter(({ eventName }) => eventName.toLowerCase() === event.toLowerCase());
    const enabled = hooks.filter(({ enabled }) => enabled);
    if (enabled.length === 0) throw notRunning(`the ${event} hook is off: turn it on under /hooks`);
    if (enabled.some(({ trustStatus }) => trustStatus === "trusted")) continue;
    const changed = enabled.some(({ trustStatus }) => trustStatus === "modified");
    const cause = changed ? "has changed since you trusted it" : "is not trusted yet";
    throw notRunning(`the ${event} hook ${cause}, so Codex skips it: ${APPROVE}`);
  }
  return "enabled and trusted";
}

export const SETUP: HookSetup = {
  userFile,
  async install(file, program) {
    return { changed: await installHooks(file, entriesFor(program)), warnings: [] };
  },
  uninstall: uninstallHooks,
  nextStep: 'Start "codex" and approve the hooks when it asks: until you do, it skips them in ' +
    'silence. "overseer doctor" tells whether they are trusted.',
  async find({ project, env }) {
    const files = await readHooksFiles([userFile(env), join(project, projectFile)]);
    const plugin = await hasPlugin(env);
    return installationOf(name, entriesFor, { project, env, files, plugin }, checkRuns);
  },
};
