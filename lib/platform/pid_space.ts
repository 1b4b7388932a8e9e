import { readlink } from "node:fs/promises";
import { hostname } from "node:os";
import { sha256 } from "../base/digest.ts";

/**
 * Eight hex digits that two processes share only if a pid means the same to both.
 * A container or a sandbox can share a folder with its host, and still have pids of its own.
 */
export async function pidSpace(): Promise<string> {
  const namespace = await readlink("/proc/self/ns/pid").catch(() => "");
  return sha256(`${hostname()} ${namespace}`).slice(0, 8);
}
