// Ends a child when this process dies without the chance to, as after `kill -9`.
import { type Child, type ProcessOptions, startProcess } from "./child.ts";

/** Its input ends with no line only if we have died. It then stops the group `$1` as we would. */
const WATCHER = 'read _ || { kill -TERM "-$1" && sleep 2 && kill -KILL "-$1"; }';

/** Watches over `child` until it has exited. Resolves once the watcher has gone too. */
export async function tether(child: Child, env: ProcessOptions["env"]): Promise<void> {
  if (child.pid === undefined) return;
  const watcher = startProcess("/bin/sh", ["-c", WATCHER, "sh", String(child.pid)], { env });
  const gone = watcher.exited.catch(() => {});
  watcher.stdout?.resume();
  watcher.stderr?.resume();
  await child.exited.catch(() => {});
  watcher.stdin?.end("\n");
  await gone;
}
