import type { Runner } from "../runner.ts";

/** Nx. Its cache would replay a pass for code that was never tested, so it is not used. */
export const nx: Runner = {
  name: "nx",
  prepare: () => ({ variables: { NX_SKIP_NX_CACHE: "true" } }),
};
