// Whether a host would really run our hooks. Both hosts skip hooks in silence for several reasons.
import { readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { CountersignError } from "../../../base/errors.ts";
import { isObject, type JsonObject } from "../../../base/json.ts";
import { rejectedSettings } from "../claude/settings.ts";
import { listCodexHooks } from "../codex/trust.ts";
import { entryFor, programOf } from "./entries.ts";
import { type FoundEntry, readHooksFile } from "./hooks_file.ts";
import { type HostName, HOSTS, projectHooksFile, userHooksFile } from "./hosts.ts";
import { canStart, isOnPath } from "./program.ts";

/** How both hosts begin the name of our plugin, whatever its marketplace is called. */
const PLUGIN = "countersign@";

/** A host, and the project in which it would be started. */
export interface HostPlace {
  name: HostName;
  project: string;
  env: Env;
}

interface HooksFile {
  path: string;
  settings: JsonObject;
  entries: FoundEntry[];
}

/** Where a host has our hooks. */
export interface Installation extends HostPlace {
  /** Its settings files. A later one wins over an earlier one. */
  files: HooksFile[];
  plugin: boolean;
}

/** Codex looks upwards for a project's hooks. Claude Code looks only where it is started. */
export const ONLY_FROM_THE_TOP = "Claude Code loads a project's hooks only if it is started in " +
  'the folder that holds .claude. To cover subfolders too, run "overseer install claude --user"';

/** The hooks still read the diff for signals then, but run no test. */
export const NO_VERIFY = "No verify command is set, so the hooks cannot see a red test run: " +
  'run "overseer init", or set "verify" in .agents/overseers/config.yaml';

function fault(message: string): CountersignError {
  return new CountersignError("failed", "hooks_not_running", message);
}

function enablesPlugin(claudeFiles: HooksFile[]): boolean {
  const lists = claudeFiles.map(({ settings }) => settings.enabledPlugins).filter(isObject);
  const plugins = Object.entries(Object.assign({}, ...lists));
  return plugins.some(([id, enabled]) => id.startsWith(PLUGIN) && enabled === true);
}

function holdsOurHooks(claudeFile: HooksFile): boolean {
  return claudeFile.entries.length > 0 || enablesPlugin([claudeFile]);
}

async function hasPlugin({ name, env }: HostPlace, files: HooksFile[]): Promise<boolean> {
  if (name === "codex") {
    const config = join(dirname(userHooksFile(name, env)), "config.toml");
    return (await readFile(config, "utf8").catch(() => "")).includes(`[plugins."${PLUGIN}`);
  }
  return enablesPlugin(files);
}

function settingsPaths({ name, project, env }: HostPlace): string[] {
  const shared = projectHooksFile(name, project);
  const personal = name === "claude" ? [join(dirname(shared), "settings.local.json")] : [];
  return [...new Set([userHooksFile(name, env), shared, ...personal])];
}

/** Whether the user relies on our hooks in this host. For when its settings cannot be parsed. */
export async function mentionsOurHooks(place: HostPlace): Promise<boolean> {
  const reading = settingsPaths(place).map((path) => readFile(path, "utf8").catch(() => ""));
  const texts = await Promise.all(reading);
  return texts.some((text) => text.includes("overseer hook") || text.includes(PLUGIN));
}

/** Looks for our hooks in a host's settings, and starts nothing. Throws `invalid_file`. */
export async function findInstallation(place: HostPlace): Promise<Installation | undefined> {
  const files = await Promise.all(
    settingsPaths(place).map(async (path) => ({ path, ...await readHooksFile(path) })),
  );
  const plugin = await hasPlugin(place, files);
  const isInstalled = plugin || files.some(({ entries }) => entries.length > 0);
  return isInstalled ? { ...place, files, plugin } : undefined;
}

/** Says where the hooks are. Throws unless they are whole and their program can be started. */
export async function checkInstalled(installation: Installation): Promise<string> {
  const { name, files, plugin } = installation;
  const ours = files.filter(({ entries }) => entries.length > 0);
  for (const { path, entries } of ours) {
    const mend = `run "overseer install ${name}${path === files[0]!.path ? " --user" : ""}" again`;
    for (const event of HOSTS[name].events) {
      const entry = entries.find((found) => found.event === event)?.entry;
      if (!entry) throw fault(`${path} has no ${event} hook: ${mend}`);
      const program = programOf(entry.command)!;
      if (!await canStart(program, installation)) {
        throw fault(
          `${path} calls ${program}, which is not there: install the package, or ${mend}`,
        );
      }
      const tooShort = entry.timeout < entryFor(event, program).timeout;
      if ((tooShort && !entry.command.includes("--deadline")) || "async" in entry) {
        throw fault(`the ${event} hook in ${path} would be cut off or not waited for: ${mend}`);
      }
    }
  }
  if (plugin && !await canStart("overseer", installation)) {
    throw fault(
      'the plugin calls "overseer", which is not on the PATH: install the package globally',
    );
  }
  return [...ours.map(({ path }) => path), ...plugin ? ["the plugin"] : []].join(", and ");
}

/** Throws if Claude Code rejects a file that holds our hooks, or turns our plugin on. */
async function requireLoaded({ files, project, env }: Installation): Promise<void> {
  const needed = files.filter(holdsOurHooks);
  const paths = await Promise.all(needed.map(({ path }) => realpath(path)));
  for (const { path, cause } of await rejectedSettings(project, env)) {
    if (!paths.includes(await realpath(path).catch(() => path))) continue;
    throw fault(`Claude Code skips all of ${path}, hooks too, until you mend this: ${cause}`);
  }
}

function requireClaudeEnabled({ files }: Installation): void {
  const deciding = files.findLast(({ settings }) => settings.disableAllHooks !== undefined);
  if (deciding?.settings.disableAllHooks === true) {
    throw fault(`${deciding.path} turns every hook off: take "disableAllHooks" out of it`);
  }
}

/** Throws unless Claude Code's settings, as they are on disk, would have a stop reviewed. */
export async function requireStopHook(project: string, env: Env): Promise<void> {
  const installation = await findInstallation({ name: "claude", project, env });
  const entries = installation?.files.flatMap((file) => file.entries) ?? [];
  const hasStop = installation?.plugin || entries.some(({ event }) => event === "Stop");
  if (!installation || !hasStop) throw fault("the settings no longer hold the Stop hook");
  requireClaudeEnabled(installation);
}

async function checkClaudeRuns(installation: Installation): Promise<string> {
  const { env } = installation;
  requireClaudeEnabled(installation);
  // An editor's extension brings its own copy, so a missing program is no fault.
  if (!await isOnPath("claude", env)) {
    return 'enabled; "claude" is not on the PATH, so it was not asked whether it loads them';
  }
  await requireLoaded(installation);
  return "enabled; they run in any folder that you have trusted";
}

async function checkCodexRuns({ project, env }: Installation): Promise<string> {
  const listed = await listCodexHooks(project, env);
  const ours = listed.hooks.filter(({ command }) => command && programOf(command));
  if (ours.length === 0 && listed.projectUntrusted) {
    throw fault('Codex has not been told to trust this project: start "codex" here, and approve');
  }
  if (ours.length === 0) {
    throw fault('Codex loads none of them: look for "hooks = false" in its config.toml files');
  }
  for (const event of HOSTS.codex.events) {
    const hooks = ours.filter(({ eventName }) => eventName.toLowerCase() === event.toLowerCase());
    const enabled = hooks.filter(({ enabled }) => enabled);
    if (enabled.length === 0) throw fault(`the ${event} hook is off: turn it on under /hooks`);
    if (enabled.some(({ trustStatus }) => trustStatus === "trusted")) continue;
    const changed = enabled.some(({ trustStatus }) => trustStatus === "modified");
    const cause = changed ? "has changed since you trusted it" : "is not trusted yet";
    throw fault(`the ${event} hook ${cause}, so Codex skips it: start "codex" here, and approve`);
  }
  return "enabled and trusted";
}

/** Whether the host would find the hooks if it were started in a subfolder of the project. */
export function coversSubfolders({ name, files: [usersFile] }: Installation): boolean {
  return name === "codex" || holdsOurHooks(usersFile!);
}

/** Throws unless the host has the hooks enabled and, where it asks for that, trusted. */
export async function checkRuns(installation: Installation): Promise<string> {
  if (installation.name === "claude") return await checkClaudeRuns(installation);
  return await checkCodexRuns(installation);
}
