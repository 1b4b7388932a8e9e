// The real hosts run only where no network but loopback exists.
import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import process from "node:process";

/** Runs a program in a new network namespace that has only loopback, and waits for its end. */
export function runOffline(words, options = {}) {
  const asUser = process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  const args = ["--net", ...asUser, "sh", "-c", script, "sh", ...words];
  const ended = spawnSync("unshare", args, { stdio: "inherit", ...options });
  if (ended.error) throw new Error(`cannot make a network namespace: ${ended.error.message}`);
  return ended;
}

/** Throws unless this process has no way out but loopback. */
export function requireOffline() {
  const outward = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
  if (outward.length === 0) return;
  throw new Error(`${outward[0]} leads off this machine: run this with "deno task test:hosts"`);
}
