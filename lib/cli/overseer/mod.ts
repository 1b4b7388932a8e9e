import { refuseWindows } from "../../platform/windows.ts";
import type { Group } from "../command.ts";

/** `overseer`. */
export const overseer: Group = {
  precondition: refuseWindows,
  example: "overseer init && overseer install claude",
  commands: {
    init: {
      summary: "find this project's test command, and write its settings and starter Roles",
      load: async () => (await import("./init.ts")).init,
    },
    install: {
      summary: "add hooks that oversee a coding agent or your commits",
      load: async () => (await import("./install.ts")).install(),
    },
    uninstall: {
      summary: "take those hooks out again",
      load: async () => (await import("./install.ts")).uninstall(),
    },
    import: {
      summary: "turn other tools' reviewer files into read-only Roles",
      load: async () => (await import("./import.ts")).importRoles,
    },
    profiles: {
      summary: "list the visible Profiles, and the invalid files",
      load: async () => (await import("./profiles.ts")).profiles,
    },
    resolve: {
      summary: "validate a Profile and print its frozen snapshot",
      load: async () => (await import("./resolve.ts")).resolve,
    },
    review: {
      summary: "review the working tree against a base, with or without a model",
      load: async () => (await import("./review.ts")).review,
    },
    check: {
      summary: "succeed only if the tree as it is now has a recorded pass",
      load: async () => (await import("./check.ts")).check,
    },
    waive: {
      summary: "let one signal or finding through, with a reason",
      load: async () => (await import("./waive.ts")).waive,
    },
    stats: {
      summary: "show what each Role has found, missed and cost",
      load: async () => (await import("./stats.ts")).stats,
    },
    prune: {
      summary: "remove old reviews, tasks and worktrees",
      load: async () => (await import("./prune.ts")).prune,
    },
    case: {
      summary: "keep real reviews as a Role's test cases",
      load: async () => (await import("./case.ts")).roleCase,
    },
    evaluate: {
      summary: "replay a Role and a draft of it on its cases",
      load: async () => (await import("./evaluate.ts")).evaluate,
    },
    publish: {
      summary: "replace a Role with a draft that passed its evaluation",
      load: async () => (await import("./publish.ts")).publish,
    },
    doctor: {
      summary: "check the project, the hooks and the Observers, sending no prompt",
      load: async () => (await import("./doctor.ts")).doctor,
    },
    hook: {
      summary: "answer one event of a coding agent (only for its hooks to call)",
      load: async () => (await import("./hook.ts")).hook,
    },
    "pre-commit": {
      summary: "let a commit through only if its files were accepted (for git's hook to call)",
      load: async () => (await import("./pre_commit.ts")).preCommit,
    },
    supervise: {
      summary: "be the Supervisor of another program's Worker",
      load: async () => (await import("./supervise.ts")).supervise,
    },
  },
};
