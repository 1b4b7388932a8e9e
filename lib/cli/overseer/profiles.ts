import { oneLine } from "../../base/text/escape.ts";
import { listProfiles } from "../../overseer/config/resolve.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";

/** `overseer profiles`. */
export const profiles: Command = command({
  options: { ...CWD_OPTION, ...JSON_OPTION },
  about: "Invalid Role and Profile files are listed too, and do not change the exit code.",
  example: "overseer profiles --cwd ~/code/shop",
  async run(flags, _args, host) {
    const list = await listProfiles({ cwd: folderOf(flags, host), env: host.env });
    if (flags.json) {
      showJson(host, list);
      return EXIT.done;
    }
    const rows = list.profiles.map(({ id, source, description }) => [id, source, description]);
    const none = list.invalid.length > 0
      ? "No Profile can be used."
      : 'There are no Profiles. "overseer init" writes one to start from.';
    show(host, [
      rows.length > 0 ? { columns: ["Profile", "Source", "Description"], rows } : { text: none },
      ...list.invalid.length > 0 ? [{ heading: "Invalid files" }] : [],
    ]);
    // Unwrapped, so that an editor can follow each "path:line".
    for (const line of list.invalid.flatMap(({ message }) => message.split("\n"))) {
      host.stdout.write(`${oneLine(line)}\n`);
    }
    return EXIT.done;
  },
});
