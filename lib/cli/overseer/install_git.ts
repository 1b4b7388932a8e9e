// `overseer install git` and `overseer uninstall git`.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { overseerProgram } from "../../overseer/agents/hooks/program.ts";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { findProjectFolder, projectFolderToWrite } from "../../overseer/config/folders.ts";
import type { Block } from "../../base/text/blocks.ts";
import { shellCommand } from "../../base/text/escape.ts";
import {
  callsOverseer,
  findCommitHook,
  removeCommitHook,
  writeCommitHook,
} from "../../overseer/git/commit_hook.ts";
import { gitRoot } from "../../overseer/git/git.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

const OPTIONS = { ...CWD_OPTION, ...JSON_OPTION } as const;

/** The shell's words for the hook, which git runs at the top of the work tree. */
async function hookCommand(cwd: string, { env, self }: Host): Promise<string> {
  const root = await gitRoot({ cwd, env });
  const folder = resolve(await projectFolderToWrite(await realpath(cwd)), "..", "..");
  const fromRoot = pathInside(root, folder) ?? "";
  const project = { folder, fromRoot };
  const { program } = await overseerProgram({ env, project, self });
  return `${program} ${shellCommand(["pre-commit", ...fromRoot ? ["--cwd", fromRoot] : []])}`;
}

/** `overseer install git`. */
export const installGit: Command = command({
  options: OPTIONS,
  about:
    'Writes a pre-commit hook that calls "overseer pre-commit". It overwrites no other hook:\n' +
    "where there is one, it prints the line to add to it, and exits 1.",
  example: "overseer install git",
  async run(flags, _args, host) {
    const cwd = folderOf(flags, host);
    const hook = await findCommitHook({ cwd, env: host.env });
    const changed = await writeCommitHook(hook, await hookCommand(cwd, host));
    const warnings = await findProjectFolder(cwd)
      ? []
      : ['This project has no settings yet, so every commit is refused: run "overseer init".'];

    if (flags.json) showJson(host, { host: "git", file: hook.file, changed, warnings });
    else {
      const verdict = changed ? "Added the pre-commit hook" : "The hook is already there";
      show(host, [
        { text: `${verdict}: ${shortPath(hook.file, host)}`, tone: "good" },
        ...warnings.map((text): Block => ({ text, tone: "warning" })),
        { text: 'Commit as usual. Files that need a Role must pass "overseer review" first.' },
      ]);
    }
    return EXIT.done;
  },
});

/** `overseer uninstall git`. */
export const uninstallGit: Command = command({
  options: OPTIONS,
  about: 'Removes the hook that "overseer install git" wrote, unless it has been edited since.',
  example: "overseer uninstall git",
  async run(flags, _args, host) {
    const hook = await findCommitHook({ cwd: folderOf(flags, host), env: host.env });
    const changed = await removeCommitHook(hook);
    const file = shortPath(hook.file, host);
    if (!changed && callsOverseer(hook)) {
      const message = `${file} holds more than Countersign wrote, so it stays: ` +
        'take out its "overseer pre-commit" line yourself';
      throw new CountersignError("refused", "hook_edited", message, { file: hook.file });
    }
    const text = changed ? `Removed ${file}` : `Countersign has no hook in ${file}.`;
    if (flags.json) showJson(host, { host: "git", file: hook.file, changed });
    else show(host, [{ text }]);
    return EXIT.done;
  },
});
