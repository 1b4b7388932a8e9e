// The one rule for which paths an Observer may read, whichever agent runs it.
import { realpath } from "node:fs/promises";
import { SECRET_PATH } from "../git/secrets.ts";
import type { ObserverRequest } from "./port.ts";

/** What an Observer may read. It is plain data, so that it can be sent to another process. */
export interface Confines {
  /** A real path. */
  folder: string;
  /** Real paths outside `folder`. */
  files: readonly string[];
  /** What may not be read, relative to `folder`: these names, and any that match `secret`. */
  withheld: readonly string[];
  secret: { source: string; flags: string };
}

/** The confines of one review. */
export async function confinesOf(request: ObserverRequest): Promise<Confines> {
  return {
    folder: await realpath(request.folder),
    files: await Promise.all(request.files.map((file) => realpath(file))),
    withheld: request.withheld,
    secret: SECRET_PATH,
  };
}

/**
 * Says why an absolute path may not be read, or nothing if it may. It follows no link, so ask again
 * with the real path. Its source also runs inside agents, so it may use nothing but its arguments.
 */
export function whyClosed(
  absolute: string,
  confines: Confines,
  path: typeof import("node:path"),
): string | undefined {
  if (confines.files.includes(absolute)) return undefined;
  const name = path.relative(confines.folder, absolute).split(path.sep).join("/");
  if (/^\.\.(\/|$)/.test(name) || path.isAbsolute(name)) return "is outside the workspace";
  if (/(^|\/)\.git(\/|$)/i.test(name)) return "is git's own data";
  const secret = new RegExp(confines.secret.source, confines.secret.flags);
  if (secret.test(name) || confines.withheld.includes(name)) return "may hold secrets";
  return undefined;
}
