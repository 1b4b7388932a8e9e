import { readdir, readFile } from "node:fs/promises";
import process from "node:process";

/**
 * Kills the processes that inherited the environment variable `mark`, which is how one that left
 * its process group is found. Does nothing where there is no `/proc`.
 */
export async function killMarked(mark: string): Promise<void> {
  for (let found = true, rounds = 0; found && rounds < 20; rounds++) {
    found = false;
    const pids = (await readdir("/proc").catch(() => [])).map(Number)
      .filter((pid) => pid > 0 && pid !== process.pid);
    await Promise.allSettled(pids.map(async (pid) => {
      if (!(await readFile(`/proc/${pid}/environ`)).includes(`${mark}=`)) return;
      process.kill(pid, "SIGKILL");
      found = true;
    }));
  }
}
