import type { Runner } from "../runner.ts";

/** Turborepo. Its cache would replay a pass for code that was never tested, so it is not read. */
export const turbo: Runner = {
  name: "turbo",
  prepare: () => ({ variables: { TURBO_FORCE: "true" } }),
};
