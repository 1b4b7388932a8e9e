import { realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";

/** The real path of `path`, or of the nearest folder above it that exists. */
function nearestReal(path: string): Promise<string> {
  return realpath(path).catch(() => nearestReal(dirname(path)));
}

/** Throws `state_in_workspace` if writing to `stateDir`, which need not exist, changes `root`. */
export async function requireOutside(root: string, stateDir: string): Promise<void> {
  if (pathInside(root, await nearestReal(resolve(stateDir))) === undefined) return;
  const message = `the task's folder ${stateDir} is inside the work tree ${root}, where it would ` +
    "change what is reviewed: keep tasks elsewhere (DELEGATE_HOME)";
  throw new CountersignError("invalid", "state_in_workspace", message, { root, stateDir });
}
