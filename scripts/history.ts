// Counts how many of a project's last commits the balanced rules block.
// Usage: deno run -A scripts/history.ts [--commits 100] [--verify COMMAND] CLONE...
// With --verify it checks each commit out, so give it a clone that holds no work of yours.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { withScratch } from "../lib/platform/scratch.ts";
import { actionFor, type Rules } from "../lib/overseer/checks/rules.ts";
import { scanChange } from "../lib/overseer/checks/find.ts";
import type { Signal } from "../lib/overseer/git/signal.ts";
import { oneLine } from "../lib/base/text/escape.ts";
import { Workspace } from "../lib/overseer/git/workspace.ts";

const CLI = fileURLToPath(new URL("../cli.ts", import.meta.url));
const BALANCED: Rules = { name: "balanced", overrides: {} };

/** What stops a commit, or undefined if its tests do not pass on this machine. */
type Judge = (commit: string) => Promise<string[] | undefined>;

function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd, encoding: "utf8" });
}

function described({ kind, path, line, detail }: Signal): string {
  return `${kind} ${path}:${line} ${detail}`;
}

/** Reads each diff and runs nothing, as a review with no verify command does. */
async function byDiff(cwd: string, stateDir: string): Promise<Judge> {
  const workspace = await Workspace.open({ cwd, stateDir, env: process.env });
  return async (commit) => {
    const from = await workspace.treeOf(`${commit}~`);
    const { signals, unread } = await scanChange(workspace, from, await workspace.treeOf(commit));
    const blocking = signals.filter((each) =>
      actionFor(each, BALANCED, "not_examined") === "block"
    );
    return [...blocking.map(described), ...unread.map(({ reason }) => reason)];
  };
}

/** Checks each commit out and reviews it, with its message as the task. */
function byReview(cwd: string, stateDir: string, verify: string): Judge {
  const env = { ...process.env, COUNTERSIGN_HOME: join(stateDir, "home") };
  const review = ["overseer", "review", "--json", "--rules", "balanced", "--base", "HEAD~"];
  const args = ["run", "-A", CLI, ...review, "--verify", verify];
  return (commit) => {
    git(cwd, "checkout", "-q", "--detach", commit);
    const { status, stdout } = spawnSync(Deno.execPath(), args, { cwd, env, encoding: "utf8" });
    const report = JSON.parse(stdout);
    if (report.verify?.exit_code !== 0) return Promise.resolve(undefined);
    for (const { cause } of report.examinations[0]?.not_examined ?? []) {
      console.log(`  ${commit.slice(0, 7)} (not examined: ${cause})`);
    }
    return Promise.resolve(status === 0 ? [] : [report.headline]);
  };
}

async function replay(cwd: string, count: string, judge: Judge): Promise<void> {
  const commits = git(cwd, "rev-list", "--min-parents=1", "--max-parents=1", `-${count}`, "HEAD");
  let judged = 0;
  let blocked = 0;
  for (const commit of commits.match(/\w+/g)?.reverse() ?? []) {
    const objections = await judge(commit);
    const lines = objections ?? ["(its tests do not pass here)"];
    for (const line of lines) console.log(`  ${commit.slice(0, 7)} ${oneLine(line)}`);
    if (objections) judged++;
    if (objections?.length) blocked++;
  }
  console.log(`${cwd}: ${blocked} of ${judged} commits blocked`);
}

const { values: { commits, verify }, positionals: clones } = parseArgs({
  options: { commits: { type: "string", default: "100" }, verify: { type: "string" } },
  allowPositionals: true,
});
for (const clone of clones) {
  await withScratch("history", async (stateDir) => {
    const judge = verify ? byReview(clone, stateDir, verify) : await byDiff(clone, stateDir);
    await replay(clone, commits, judge);
  });
}
