import { addDefinition } from "../../roles/add.ts";
import { PROJECT_FOLDER, projectFolderToWrite } from "../../roles/folders.ts";
import { STARTER } from "../../roles/starter.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

const OUTCOMES = { written: "wrote", unchanged: "already there:", kept: "kept your own" };

/** `overseer init`. */
export const init: Command = command({
  options: { ...CWD_OPTION, ...JSON_OPTION },
  about: `The files go in the nearest ${PROJECT_FOLDER}, else in a new one at the git root.\n` +
    "Nothing is overwritten.",
  example: "overseer init --cwd ~/code/shop",
  async run(flags, _args, host) {
    const folder = await projectFolderToWrite(folderOf(flags, host));
    const files = [];
    for (const definition of STARTER) files.push(await addDefinition(folder, definition));
    if (flags.json) {
      showJson(host, { folder, files });
      return EXIT.done;
    }
    show(host, [
      { bullets: files.map(({ path, status }) => `${OUTCOMES[status]} ${shortPath(path, host)}`) },
      { text: `Edit these to suit the project, and commit ${PROJECT_FOLDER}. Then:` },
      {
        bullets: [
          "overseer resolve --profile quality",
          'delegate run "TASK" --verify "npm test" --oversee quality',
        ],
      },
    ]);
    return EXIT.done;
  },
});
