// `overseer install` and `uninstall` for Claude Code and Codex.
import { resolve } from "node:path";
import { NO_VERIFY, ONLY_FROM_THE_TOP } from "../../overseer/agents/hooks/health.ts";
import {
  installHooks,
  readHooksFile,
  uninstallHooks,
} from "../../overseer/agents/hooks/hooks_file.ts";
import {
  type HostName,
  HOSTS,
  projectHooksFile,
  userHooksFile,
} from "../../overseer/agents/hooks/hosts.ts";
import { type Installing, overseerProgram } from "../../overseer/agents/hooks/program.ts";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { projectFolderToWrite } from "../../overseer/config/folders.ts";
import { allNamed, readProjectFile } from "../../overseer/config/project_file.ts";
import type { Block } from "../../base/text/blocks.ts";
import { gitRoot } from "../../overseer/git/git.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

const OPTIONS = {
  user: { help: "your own settings, for every project (default: this project's)" },
  ...CWD_OPTION,
  ...JSON_OPTION,
} as const;

const NEXT_STEP: Record<HostName, string> = {
  claude: 'Start "claude" as usual. It is sent back to work if it stops on a red or gamed run. ' +
    '"overseer doctor" tells whether it loads the hooks.',
  codex: 'Start "codex" and approve the hooks when it asks: until you do, it skips them in ' +
    'silence. "overseer doctor" tells whether they are trusted.',
};

type Flags = { user: boolean; cwd: string | undefined };

/** The project is the folder that holds `.agents`, else the git root. */
async function projectOf(flags: Flags, host: Host): Promise<NonNullable<Installing["project"]>> {
  const cwd = folderOf(flags, host);
  const folder = resolve(await projectFolderToWrite(cwd), "..", "..");
  const root = await gitRoot({ cwd, env: host.env });
  return { folder, fromRoot: pathInside(root, folder) ?? "" };
}

async function placeOf(
  name: HostName,
  flags: Flags,
  host: Host,
): Promise<{ file: string; project?: Installing["project"] }> {
  if (flags.user) return { file: resolve(host.cwd, userHooksFile(name, host.env)) };
  const project = await projectOf(flags, host);
  return { file: projectHooksFile(name, project.folder), project };
}

/** What in the project file would keep the hooks from running the tests. */
async function projectFileWarning(cwd: string, env: Env): Promise<string | undefined> {
  try {
    const file = await readProjectFile({ cwd, env });
    return allNamed(file?.keys ?? {}, "verify").length === 0 ? `${NO_VERIFY}.` : undefined;
  } catch (error) {
    return `Nothing is reviewed until you mend the project file. ${messageOf(error)}`;
  }
}

/** `overseer install claude` or `codex`. */
export function installInto(name: HostName): Command {
  return command({
    options: OPTIONS,
    about: 'Adds entries that call "overseer hook". The rest of the settings stay as they are.',
    example: `overseer install ${name}`,
    async run(flags, _args, host) {
      const { file, project } = await placeOf(name, flags, host);
      const { env, self } = host;
      const { program, portable } = await overseerProgram({ name, env, project, self });
      const changed = await installHooks(name, file, program);

      const { settings } = await readHooksFile(file);
      const warnings = [
        settings.disableAllHooks === true &&
        'This file has "disableAllHooks": true, so no hook runs until you take that out.',
        !portable &&
        '"overseer" is not on the PATH, so the hooks name this copy of it by its full path. ' +
          "To share them, install the package globally or in the project, and run this again.",
        project && await projectFileWarning(project.folder, env),
      ].filter((warning) => typeof warning === "string");

      if (flags.json) showJson(host, { host: name, file, changed, program, warnings });
      else {
        const verdict = changed ? "Added hooks" : "The hooks are already there";
        show(host, [
          { text: `${verdict} for ${HOSTS[name].title}: ${shortPath(file, host)}`, tone: "good" },
          ...warnings.map((text): Block => ({ text, tone: "warning" })),
          { text: NEXT_STEP[name] },
          ...project && name === "claude" ? [{ text: `${ONLY_FROM_THE_TOP}.` }] : [],
        ]);
      }
      return EXIT.done;
    },
  });
}

/** `overseer uninstall claude` or `codex`. */
export function uninstallFrom(name: HostName): Command {
  return command({
    options: OPTIONS,
    about: 'Takes out the entries that call "overseer hook", and nothing else.',
    example: `overseer uninstall ${name}`,
    async run(flags, _args, host) {
      const { file } = await placeOf(name, flags, host);
      const changed = await uninstallHooks(file);
      if (flags.json) showJson(host, { host: name, file, changed });
      else {
        const elsewhere = flags.user ? "A project's own go without --user." : "Try --user.";
        const text = changed
          ? `Removed Countersign's hooks from ${shortPath(file, host)}`
          : `Countersign has no hooks in ${shortPath(file, host)}. ${elsewhere}`;
        show(host, [{ text }]);
      }
      return EXIT.done;
    },
  });
}
