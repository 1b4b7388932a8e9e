// `overseer install` and `overseer uninstall`: one entry in each table for each place that has hooks.
import type { Group } from "../command.ts";

const hostHooks = () => import("./install_host.ts");

/** `overseer install`. */
export const install: Group = {
  example: "overseer install claude",
  commands: {
    claude: {
      summary: "review Claude Code's work from inside, whenever it stops",
      load: async () => (await hostHooks()).installInto("claude"),
    },
    codex: {
      summary: "review Codex's work from inside, whenever it stops",
      load: async () => (await hostHooks()).installInto("codex"),
    },
    git: {
      summary: "refuse a commit whose files no review has accepted",
      load: async () => (await import("./install_git.ts")).installGit,
    },
  },
};

/** `overseer uninstall`. */
export const uninstall: Group = {
  example: "overseer uninstall claude",
  commands: {
    claude: {
      summary: "take Countersign's hooks out of Claude Code's settings",
      load: async () => (await hostHooks()).uninstallFrom("claude"),
    },
    codex: {
      summary: "take Countersign's hooks out of Codex's settings",
      load: async () => (await hostHooks()).uninstallFrom("codex"),
    },
    git: {
      summary: "take Countersign's pre-commit hook out",
      load: async () => (await import("./install_git.ts")).uninstallGit,
    },
  },
};
