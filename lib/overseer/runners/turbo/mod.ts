import type { Runner, Setup } from "../runner.ts";

/** Turborepo. Its cache would replay a pass for code that was never tested, so it is not read. */
export const turbo: Runner = {
  name: "turbo",
  // A run of few tests must not be stored as a pass either.
  prepare: ({ selection }): Setup => ({
    variables: selection ? { TURBO_CACHE: "local:,remote:" } : { TURBO_FORCE: "true" },
  }),
};
