// Installs our plugin for OpenCode, and checks that it would load it.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";
import { codeOf, messageOf } from "../../../base/errors.ts";
import { invalidFile } from "../../../base/user_files/problems.ts";
import { withLock } from "../../../platform/lock.ts";
import { writeWhole } from "../../../platform/whole_file.ts";
import type { HookSetup, HostPlace } from "../../session/host.ts";
import { notRunning } from "../hooks/health.ts";
import { canStart } from "../hooks/program.ts";
import { OPENCODE_HOST } from "./host.ts";
import PLUGIN from "./plugin.js" with { type: "text" };

/** The line that names `overseer`. Formatters leave a template as it is. */
const HOOK_LINE = /^const HOOK =\s*`(.+) hook --host opencode`/m;

/** Our plugin in a file. */
interface Plugin {
  path: string;
  forUser: boolean;
  text: string;
}

function pluginFor(program: string): string {
  const escaped = program.replace(/[\\`]|\$(?=\{)/g, "\\$&");
  return PLUGIN.replace(HOOK_LINE, () => `const HOOK = \`${escaped} hook --host opencode\``);
}

/** Our plugin's text, if the file is there. Throws `invalid_file` for anybody else's. */
async function readPlugin(path: string): Promise<string | undefined> {
  const text = await readFile(path, "utf8").catch((error) => {
    if (codeOf(error) === "ENOENT") return "";
    throw invalidFile({ path, message: `cannot be read: ${messageOf(error)}` });
  });
  if (text.trim() === "") return undefined;
  if (HOOK_LINE.test(text)) return text;
  const message = "this is not Countersign's plugin: rename it first. It was left as it is";
  throw invalidFile({ path, message });
}

/** A project's formatter may have changed the layout, the quotes and the optional punctuation. */
function isSameCode(one: string, other: string): boolean {
  const bare = (text: string): string => text.replace(/[\s;,()'"]/g, "");
  return bare(one) === bare(other);
}

async function checkFiles(plugins: Plugin[], place: HostPlace): Promise<string> {
  for (const { path, forUser, text } of plugins) {
    const fix = `run "overseer install opencode${forUser ? " --user" : ""}" again`;
    const program = HOOK_LINE.exec(text)![1]!.replace(/\\(.)/g, "$1");
    if (!await canStart(program, place)) {
      throw notRunning(
        `${path} calls ${program}, which is not there: install the package, or ${fix}`,
      );
    }
    if (!isSameCode(text, pluginFor(program))) {
      throw notRunning(`${path} was edited, or is of another version: ${fix}`);
    }
  }
  return plugins.map(({ path }) => path).join(", and ");
}

function checkRuns(forUser: boolean, env: Env): Promise<string> {
  const switches = ["OPENCODE_PURE", ...forUser ? [] : ["OPENCODE_DISABLE_PROJECT_CONFIG"]];
  const set = switches.find((name) => /^(1|true)$/i.test(env[name] ?? ""));
  if (set) return Promise.reject(notRunning(`${set} makes OpenCode skip the plugin: unset it`));
  return Promise.resolve('enabled, unless it is started with "--pure"');
}

function userFile(env: Env): string {
  return join(folderFrom(env, "XDG_CONFIG_HOME", ".config"), "opencode/plugins/countersign.js");
}

export const SETUP: HookSetup = {
  userFile,
  install: (file, program) =>
    withLock(file, async () => {
      const text = pluginFor(program);
      const changed = !isSameCode(await readPlugin(file) ?? "", text);
      if (changed) await writeWhole(file, text);
      return { changed, warnings: [] };
    }),
  async uninstall(file) {
    if (!await readPlugin(file)) return false;
    await rm(file);
    return true;
  },
  nextStep: 'Start "opencode" as usual. Each time it goes idle its work is reviewed, so wait for ' +
    "Countersign's line before your next prompt.",
  async find(place) {
    const paths = [userFile(place.env), join(place.project, OPENCODE_HOST.projectFile)];
    const texts = await Promise.all(paths.map(readPlugin));
    const plugins = texts.flatMap((text, at) =>
      text ? { path: paths[at]!, forUser: at === 0, text } : []
    );
    if (plugins.length === 0) return undefined;
    const { forUser } = plugins[0]!;
    return {
      forUser,
      checkFiles: () => checkFiles(plugins, place),
      checkRuns: () => checkRuns(forUser, place.env),
    };
  },
};
