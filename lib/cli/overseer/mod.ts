import type { Group } from "../command.ts";

/** `overseer`. */
export const overseer: Group = {
  example: "overseer resolve --profile quality",
  commands: {
    init: {
      summary: "write starter Roles and a Profile into this project",
      load: async () => (await import("./init.ts")).init,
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
    doctor: {
      summary: "check the definitions, Pi and the Observers' models, sending no prompt",
      load: async () => (await import("./doctor.ts")).doctor,
    },
    supervise: {
      summary: "be the Supervisor of another program's Worker",
      load: async () => (await import("./supervise.ts")).supervise,
    },
  },
};
