import {
  isInRepository,
  PROJECT_FOLDER,
  projectFolderToWrite,
} from "../../overseer/config/folders.ts";
import { type Started, writeStarters } from "../../overseer/config/starters/init.ts";
import type { Block } from "../../base/text/blocks.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

const OUTCOMES = { written: "wrote", unchanged: "already there:", kept: "kept your own" };

const NEXT_STEPS = [
  "overseer install claude: oversee Claude Code as you work (or: codex)",
  "overseer review: check the change in your working tree, with no model",
  "overseer review --profile code-review: have Roles look for bugs too",
];

const NO_REPOSITORY: Block = {
  text: 'This folder is not in a git repository, and every review needs one. Run "git init" ' +
    'here, or remove these files and run "overseer init" in your project.',
  tone: "warning",
};

/** What was chosen for the project file, or that it was left alone. */
function choice({ files, verify }: Started, host: Host): Block {
  const { path, status } = files.at(-1)!;
  const file = shortPath(path, host);
  if (status !== "written") return { text: `Your settings in ${file} are as they were.` };
  if (!verify) {
    const text = `No test command was found: set "verify" in ${file}. The rules are "balanced".`;
    return { text, tone: "warning" };
  }
  const text = `Changes must pass "${verify.command}" (found from ${verify.from}), ` +
    'under the "balanced" rules.';
  return { text, tone: "good" };
}

/** `overseer init`. */
export const init: Command = command({
  options: { ...CWD_OPTION, ...JSON_OPTION },
  about: `The files go in the nearest ${PROJECT_FOLDER}, else in a new one at the git root.\n` +
    "Nothing is overwritten, and nothing is run.",
  example: "overseer init --cwd ~/code/shop",
  async run(flags, _args, host) {
    const cwd = folderOf(flags, host);
    const folder = await projectFolderToWrite(cwd);
    const started = await writeStarters(folder);
    if (flags.json) {
      showJson(host, { folder, ...started });
      return EXIT.done;
    }
    const written = started.files.map(({ path, status }) =>
      `${OUTCOMES[status]} ${shortPath(path, host)}`
    );
    show(host, [
      choice(started, host),
      { bullets: written },
      ...await isInRepository(cwd) ? [] : [NO_REPOSITORY],
      { text: `Commit ${PROJECT_FOLDER}. Then:` },
      { bullets: NEXT_STEPS },
    ]);
    return EXIT.done;
  },
});
