// One home is one authority, whatever port it is served on. `authority serve` notes its address
// in the home, and a tuner that finds its own URL and token there keeps the home's records.
import { readdirSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { sha256 } from "../base/digest.ts";
import { countersignHome, type Env, setting } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { writeWhole } from "../platform/whole_file.ts";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];

function folderOf(env: Env): string {
  return join(countersignHome(env), "served");
}

/** Each spelling of the address of a server on this port. */
function urlsOf(port: string): string[] {
  return LOOPBACK_NAMES.map((host) => `http://${host}:${port}/`);
}

/** The name under which a home's own authority keeps its gate and records. */
export function localName(env: Env): string {
  return `local:${resolve(countersignHome(env))}`;
}

/**
 * Notes that this home's authority is served on `port`. Only a digest of the token is kept.
 * A home that cannot be written can still be served, so a failure comes back as a warning.
 */
export async function noteServed(
  env: Env,
  port: number,
  token: string,
): Promise<string | undefined> {
  const note = JSON.stringify({ format: 1, tokenDigest: sha256(token) });
  try {
    await mkdir(folderOf(env), { recursive: true, mode: 0o700 });
    await writeWhole(join(folderOf(env), `${port}.json`), note, { mode: 0o600 });
  } catch (error) {
    return `History made through this port will not show on another: ${messageOf(error)}`;
  }
}

/** The ports on which this home's authority has been served. */
function servedPorts(env: Env): string[] {
  try {
    return readdirSync(folderOf(env)).flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? []);
  } catch {
    return [];
  }
}

/** Whether the token is the one that was served on that port. Another service may have it now. */
function hasTokenOf(env: Env, port: string): boolean {
  const note = parseJson(readFileSync(join(folderOf(env), `${port}.json`), "utf8"));
  const token = setting(env, "REPLY_AUTHORITY_BEARER_TOKEN") ?? "";
  return isObject(note) && note.tokenDigest === sha256(token);
}

/**
 * Every name under which a service's history and cases may be kept; new ones go under the first.
 * The last release kept those of a served authority under its address, so those are read too.
 */
export function namesOfService(env: Env, service: string): string[] {
  const ports = servedPorts(env);
  if (ports.length === 0) return [service];
  const isOurs = service === localName(env) ||
    ports.some((port) => urlsOf(port).includes(service) && hasTokenOf(env, port));
  return isOurs ? [localName(env), ...ports.flatMap(urlsOf)] : [service];
}
