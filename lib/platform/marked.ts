import process from "node:process";
import { type ProcessTable, systemTable } from "./table.ts";

/** A process may start another while it is being killed, so the search is repeated. */
const MOST_ROUNDS = 20;

/** Whether the process was there to be killed. */
function kill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}

/**
 * Kills the processes that inherited the environment variable `mark`, which is how one that left
 * its process group is found. Does nothing on a system that has neither `/proc` nor `ps`.
 */
export async function killMarked(
  mark: string,
  table: ProcessTable = systemTable(),
): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const marked = await table.withVariable(mark).catch(() => []);
    const killed = marked.filter((pid) => pid !== process.pid && kill(pid));
    if (killed.length === 0) return;
  }
}
