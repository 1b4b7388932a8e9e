import { join, resolve } from "node:path";
import { countersignHome, type Env } from "../../base/env.ts";

/** The file in a Session's folder that says how it stands. */
export const SESSION_FILE = "session.json";

/** Where the folders of hosts' Sessions are kept. */
export function sessionsFolder(env: Env): string {
  return resolve(countersignHome(env), "sessions");
}

/** One Session's folder. The host chose the id, so only its plain characters are used. */
export function sessionFolder(env: Env, id: string): string {
  return join(sessionsFolder(env), id.replace(/[^\w-]/g, "_").slice(0, 100));
}
