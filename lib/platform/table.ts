// The system's list of processes: read from `/proc` where there is one, and else from `ps`.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import process from "node:process";
import { runProcess } from "./child.ts";

/** A way to look processes up. */
export interface ProcessTable {
  /**
   * When a running process began, as a text to compare. Undefined when it has ended.
   * Rejects when the table cannot be read, which says nothing about the process.
   */
  startOf(pid: number): Promise<string | undefined>;
  /** The processes whose environment has the variable `name`. */
  withVariable(name: string): Promise<number[]>;
}

/** Linux's `/proc`. */
export const procTable: ProcessTable = {
  async startOf(pid) {
    const text = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    // The fields follow the program's name, which may hold anything.
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
    const isZombie = fields[0] === "Z";
    return isZombie ? undefined : fields[19];
  },
  async withVariable(name) {
    const pids = (await readdir("/proc")).map(Number).filter((pid) => pid > 0);
    const found: number[] = [];
    await Promise.allSettled(pids.map(async (pid) => {
      const environment = await readFile(`/proc/${pid}/environ`);
      if (environment.includes(`${name}=`)) found.push(pid);
    }));
    return found;
  },
};

/** Begins every start time that `ps` gave, so that it is only ever compared with another such. */
const FROM_PS = "ps:";

/** What `ps` prints. Its language and zone are fixed, so that a time is always spelt the same. */
async function ps(args: string[]): Promise<string> {
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
  const { code, stdout, stderr } = await runProcess("ps", args, { env });
  // It exits with 1 and says nothing when there is no such process.
  const foundNone = code === 1 && stderr === "";
  if (code !== 0 && !foundNone) throw new Error(`ps failed: ${stderr.trim()}`);
  return new TextDecoder().decode(stdout);
}

/** The `ps` command, with options that macOS, the BSDs and Linux share. */
export const psTable: ProcessTable = {
  async startOf(pid) {
    const line = await ps(["-o", "stat=", "-o", "lstart=", "-p", String(pid)]);
    const [state, ...time] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return undefined;
    return FROM_PS + time.join(" ");
  },
  async withVariable(name) {
    // `e` puts the environment after the command, and `ww` keeps it from being cut.
    const listing = await ps(["axeww", "-o", "pid=", "-o", "command="]);
    const marked = listing.split("\n").filter((line) => line.includes(` ${name}=`));
    return marked.map((line) => parseInt(line)).filter((pid) => pid > 0);
  },
};

/** The table that this system has. */
export function systemTable(): ProcessTable {
  return existsSync(`/proc/${process.pid}/stat`) ? procTable : psTable;
}

/** The table that gave this start time. */
export function tableOf(started: string): ProcessTable {
  return started.startsWith(FROM_PS) ? psTable : procTable;
}
