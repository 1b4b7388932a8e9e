import type { ErrorKind } from "../base/errors.ts";

/** The exit code for each way that a command can end. */
export const EXIT: Record<"done" | ErrorKind, number> = {
  done: 0,
  refused: 1,
  invalid: 2,
  failed: 3,
  cancelled: 4,
};
