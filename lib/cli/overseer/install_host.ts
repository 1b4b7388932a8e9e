// `overseer install HOST` and `overseer uninstall HOST`.
import type { Block } from "../../base/text/blocks.ts";
import { installHost, uninstallHost } from "../../overseer/agents/hooks/install.ts";
import type { HookedHost } from "../../overseer/session/host.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";

const OPTIONS = {
  user: { help: "your own settings, for every project (default: this project's)" },
  ...CWD_OPTION,
  ...JSON_OPTION,
} as const;

/** `overseer install HOST`. */
export function installInto(target: HookedHost): Command {
  return command({
    options: OPTIONS,
    about: 'Adds entries that call "overseer hook". The rest of the settings stay as they are.',
    example: `overseer install ${target.name}`,
    async run(flags, _args, host) {
      const place = { cwd: folderOf(flags, host), env: host.env, user: flags.user };
      const { nextSteps, ...installed } = await installHost(target, { ...place, self: host.self });
      if (flags.json) showJson(host, { host: target.name, ...installed });
      else {
        const verdict = installed.changed ? "Added hooks" : "The hooks are already there";
        const file = shortPath(installed.file, host);
        show(host, [
          { text: `${verdict} for ${target.title}: ${file}`, tone: "good" },
          ...installed.warnings.map((text): Block => ({ text, tone: "warning" })),
          ...nextSteps.map((text) => ({ text })),
        ]);
      }
      return EXIT.done;
    },
  });
}

/** `overseer uninstall HOST`. */
export function uninstallFrom(target: HookedHost): Command {
  return command({
    options: OPTIONS,
    about: 'Takes out the entries that call "overseer hook", and nothing else.',
    example: `overseer uninstall ${target.name}`,
    async run(flags, _args, host) {
      const place = { cwd: folderOf(flags, host), env: host.env, user: flags.user };
      const { file, changed } = await uninstallHost(target, place);
      if (flags.json) showJson(host, { host: target.name, file, changed });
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
