// `overseer install` and `overseer uninstall`: one command for each host that has hooks, and git.
import { hostsWithHooks } from "../../app/agents.ts";
import type { Entry, Group } from "../command.ts";

/** `overseer install`. */
export function install(): Group {
  const commands: Record<string, Entry> = {};
  for (const host of hostsWithHooks()) {
    commands[host.name] = {
      summary: `review ${host.title}'s work from inside, whenever it stops`,
      load: async () => (await import("./install_host.ts")).installInto(host),
    };
  }
  commands.git = {
    summary: "refuse a commit whose files no review has accepted",
    load: async () => (await import("./install_git.ts")).installGit,
  };
  return { example: `overseer install ${Object.keys(commands)[0]}`, commands };
}

/** `overseer uninstall`. */
export function uninstall(): Group {
  const commands: Record<string, Entry> = {};
  for (const host of hostsWithHooks()) {
    commands[host.name] = {
      summary: `take Countersign's hooks out of ${host.title}'s settings`,
      load: async () => (await import("./install_host.ts")).uninstallFrom(host),
    };
  }
  commands.git = {
    summary: "take Countersign's pre-commit hook out",
    load: async () => (await import("./install_git.ts")).uninstallGit,
  };
  return { example: `overseer uninstall ${Object.keys(commands)[0]}`, commands };
}
