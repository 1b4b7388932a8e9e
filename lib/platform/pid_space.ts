import { readlink } from "node:fs/promises";
import { hostname } from "node:os";
import process from "node:process";
import { sha256 } from "../base/digest.ts";

/**
 * Eight hex digits that two processes share only if a pid means the same to both.
 * A container or a sandbox can share a folder with its host, and still have pids of its own.
 */
export async function pidSpace(
  platform: string = process.platform,
  host: string = hostname(),
): Promise<string> {
  const namespace = await readlink("/proc/self/ns/pid").catch(() => "");
  // macOS takes a new host name from each network that it joins.
  return sha256(`${platform === "darwin" ? "" : host} ${namespace}`).slice(0, 8);
}
