import type { Group } from "../command.ts";

/** `countersign tenant`. */
export const tenant: Group = {
  example: "countersign tenant import shops.xlsx --id maple --name 枫叶烘焙 --recruiter maple-hr",
  commands: {
    import: {
      summary: "make a tenant from a sheet of shops (xlsx or CSV)",
      load: async () => (await import("./create.ts")).importTenant,
    },
    init: {
      summary: "write a tenant file to fill in by hand",
      load: async () => (await import("./create.ts")).initTenant,
    },
    check: {
      summary: "find the mistakes in tenant files, or fact-check one reply",
      load: async () => (await import("./check.ts")).check,
    },
    list: {
      summary: "the embedded authority's tenants",
      load: async () => (await import("./inspect.ts")).list,
    },
    show: {
      summary: "the facts that a tenant's replies are checked against",
      load: async () => (await import("./inspect.ts")).showTenant,
    },
  },
};
