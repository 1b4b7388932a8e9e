import { resolve } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { printable } from "../../base/text/escape.ts";
import type { Block } from "../../base/text/blocks.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { type Added, definitionAdder } from "../../overseer/config/add.ts";
import { projectFolderToWrite } from "../../overseer/config/folders.ts";
import { convertReviewer, type ImportedRole } from "../../overseer/config/import.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

type ImportedFile = { file: string } & Added & Omit<ImportedRole, "text">;

/** A Role that is told to run commands may pretend that it did, or give up. */
function commandWarning({ file, path, commands }: ImportedFile, host: Host): Block {
  const text = `${file} tells its reviewer to run commands, which an Observer cannot do: ` +
    `${commands.map((line) => `"${line}"`).join(", ")}. It is given the diff and the verify ` +
    `result instead, so reword that in ${shortPath(path, host)}.`;
  return { text, tone: "warning" };
}

function describe({ file, id, path, status, tools, dropped }: ImportedFile, host: Host): Block {
  const target = shortPath(path, host);
  if (status === "unchanged") return { text: `${file}: already imported as ${target}` };
  if (status === "kept") {
    const text = `${file}: not imported, because ${target} is there. ` +
      `Remove that file, or give this reviewer a name other than "${id}".`;
    return { text, tone: "warning" };
  }
  const losses = [
    ["tools that an Observer cannot have", dropped.tools],
    ['model names that are not "provider/model"', dropped.models],
    ["keys that a Role has no use for", dropped.keys],
  ] as const;
  const sentences = [
    `${file}: wrote ${target}, with ${tools.join(", ") || "no tools"}.`,
    ...losses.filter(([, names]) => names.length > 0)
      .map(([what, names]) => `Dropped ${what}: ${names.join(", ")}.`),
  ];
  return { text: sentences.join(" ") };
}

/** `overseer import`. */
export const importRoles: Command = command({
  args: ["FILE..."],
  options: { ...CWD_OPTION, ...JSON_OPTION },
  about: "Reads Claude Code, Copilot and Pi reviewer files. Nothing is overwritten.\n" +
    "Exits 1 if an id is taken and 2 if a file is invalid; the other files are still imported.",
  example: "overseer import .claude/agents/*.md .github/agents/*.agent.md",
  async run(flags, files, host) {
    const folder = await projectFolderToWrite(folderOf(flags, host));
    const add = definitionAdder(folder);
    const roles: ImportedFile[] = [];
    const invalid: { path: string; message: string }[] = [];
    for (const file of files) {
      try {
        const source = await readUserFile(resolve(host.cwd, file), file);
        const { id, text, ...rest } = convertReviewer(source, file);
        const added = await add({ kind: "roles", id, text });
        roles.push({ file, id, ...added, ...rest });
      } catch (error) {
        if (!(error instanceof CountersignError && error.code === "invalid_file")) throw error;
        invalid.push({ path: file, message: error.message });
      }
    }

    if (flags.json) showJson(host, { roles, invalid });
    else {
      const blocks = roles.flatMap((role) => {
        const warns = role.status === "written" && role.commands.length > 0;
        return [describe(role, host), ...warns ? [commandWarning(role, host)] : []];
      });
      if (roles.some(({ status }) => status === "written")) {
        blocks.push({ text: 'A Role runs once a Profile lists its id under "roles".' });
      }
      if (blocks.length > 0) show(host, blocks);
      for (const { message } of invalid) host.stderr.write(`${printable(message)}\n`);
    }
    if (invalid.length > 0) return EXIT.invalid;
    return roles.some(({ status }) => status === "kept") ? EXIT.refused : EXIT.done;
  },
});
