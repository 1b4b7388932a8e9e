// What the benchmarks on git repositories share.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { Workspace } from "../../lib/overseer/git/workspace.ts";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 21;

/** A repository with one commit, and a workspace on it. */
export async function repository(parent: string, name: string, files: Iterable<[string, string]>) {
  const cwd = join(parent, name);
  const env = { PATH: process.env.PATH, HOME: parent, GIT_CONFIG_NOSYSTEM: "1" };
  function git(...args: string[]): string {
    const settings = ["user.name=Bench", "user.email=bench@example.com", "gc.auto=0"];
    const words = [...settings.flatMap((setting) => ["-c", setting]), ...args];
    return execFileSync("git", words, { cwd, env, maxBuffer: 2 ** 30 }).toString("latin1");
  }
  function write(contents: Iterable<[string, string]>): void {
    for (const [path, text] of contents) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
  }
  function commit(contents: Iterable<[string, string]>): void {
    write(contents);
    git("add", "-A");
    git("commit", "-q", "-m", "Bench");
  }
  mkdirSync(cwd);
  git("init", "-q");
  commit(files);
  const workspace = await Workspace.open({ cwd, stateDir: `${cwd}.state`, env });
  return { cwd, env, git, write, commit, workspace };
}

/** The median time of each of some jobs, taken in turns so that they share the machine's mood. */
export async function race(
  jobs: (() => unknown)[],
  prepare = () => {},
  rounds = ROUNDS,
): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    prepare();
    for (const [at, job] of jobs.entries()) {
      const began = performance.now();
      await job();
      times[at]!.push(performance.now() - began);
    }
  }
  return times.map(median);
}

/** One time against another, as a figure. */
export function ratio(name: string, limit: number, ours: number, theirs: number): Figure {
  const detail = `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`;
  return { name, value: ours / theirs, limit, detail };
}
