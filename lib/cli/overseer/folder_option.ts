import { isAbsolute, relative, resolve } from "node:path";
import type { Host } from "../host.ts";

/** The `--cwd` flag of the commands that read or write a project's definitions. */
export const CWD_OPTION = {
  cwd: { value: "DIR", help: "a folder in the project (default: the current one)" },
} as const;

/** The folder that `--cwd` names. */
export function folderOf(flags: { cwd: string | undefined }, host: Host): string {
  return resolve(host.cwd, flags.cwd ?? ".");
}

/** A path for people to read: relative if it is below the current folder. */
export function shortPath(path: string, host: Host): string {
  const short = relative(host.cwd, path);
  return short === "" ? "." : short.startsWith("..") || isAbsolute(short) ? path : short;
}
