import { join } from "node:path";
import { CountersignError } from "./errors.ts";

/** Environment variables, always passed in: only entry points read the process's own. */
export type Env = Readonly<Record<string, string | undefined>>;

/** A variable's trimmed value; blank counts as unset. */
export function setting(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

/** The folder that `variable` names, else `fallback` under the user's home. */
export function folderFrom(env: Env, variable: string, ...fallback: string[]): string {
  const named = setting(env, variable);
  if (named) return named;
  const home = setting(env, "HOME") ?? setting(env, "USERPROFILE");
  if (home) return join(home, ...fallback);
  const message = `there is no home folder to keep state in: set ${variable} or HOME`;
  throw new CountersignError("failed", "configuration_error", message, { variable });
}

/** Where Countersign keeps its own state. */
export function countersignHome(env: Env): string {
  return folderFrom(env, "COUNTERSIGN_HOME", ".countersign");
}
