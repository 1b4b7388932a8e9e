// Compares mutants with StrykerJS on the changed lines of real commits. It needs Linux.
// Usage: deno run -A scripts/stryker.ts CLONE COMMIT...
// The clone is reset for each commit. It needs Vitest, Stryker and its Vitest runner in node_modules.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { patchLines } from "../lib/overseer/git/diff_parser.ts";
import { reviewChange } from "../mod.ts";

const [clone = ".", ...commits] = Deno.args;
const cwd = resolve(clone);
const PROJECT_FILE = "verify: node_modules/.bin/vitest run\nmutate: true\nmutation_seconds: 600\n";

interface Seconds {
  wall: number;
  cpu: number;
}

interface StrykerMutant {
  status: string;
  replacement: string;
  location: { start: { line: number; column: number }; end: { line: number; column: number } };
}

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

// A sandbox's first process outlives its parent. Its CPU time counts only if this process adopts it.
const libc = Deno.dlopen("libc.so.6", {
  prctl: { parameters: ["i32", "usize"], result: "i32" },
  waitpid: { parameters: ["i32", "pointer", "i32"], result: "i32" },
}).symbols;
const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;
libc.prctl(PR_SET_CHILD_SUBREAPER, 1n);

/** The CPU time is that of this process and of all its descendants that have ended. */
function clock(): Seconds {
  while (libc.waitpid(-1, null, WNOHANG) > 0);
  const ticks = readFileSync("/proc/self/stat", "utf8").split(") ")[1]!.split(" ").slice(11, 15);
  return { wall: performance.now() / 1000, cpu: ticks.reduce((sum, n) => sum + +n, 0) / 100 };
}

function since(start: Seconds): Seconds {
  const { wall, cpu } = clock();
  return { wall: +(wall - start.wall).toFixed(1), cpu: +(cpu - start.cpu).toFixed(1) };
}

/** Leaves a commit's change uncommitted, on its parent and a project file. */
function layOut(commit: string): void {
  run("git", "checkout", "-qf", "--detach", `${commit}^`);
  mkdirSync(join(cwd, ".agents/overseers"), { recursive: true });
  writeFileSync(join(cwd, ".agents/overseers/config.yaml"), PROJECT_FILE);
  run("git", "add", ".agents");
  run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Base");
  run("git", "cherry-pick", "--no-commit", commit);
}

function changedRanges(): string[] {
  return run("git", "diff", "--name-only", "HEAD", "--", "src").split("\n").flatMap((path) =>
    patchLines(run("git", "diff", "-U0", "-w", "HEAD", "--", path)).flatMap(({ ranges }) => {
      const { start = 0, count = 0 } = ranges?.new ?? {};
      return count > 0 ? `${path}:${start}-${start + count - 1}` : [];
    })
  );
}

async function ours(): Promise<object> {
  const began = clock();
  let firstMutant: Seconds | undefined;
  const { signals, examinations } = await reviewChange({
    cwd,
    env: process.env,
    onEvent(event) {
      if (event.type === "examination_step" && event.step === "mutant") firstMutant ??= clock();
    },
  });
  return {
    review: since(began),
    mutants: since(firstMutant ?? clock()),
    counts: examinations[0]?.mutants,
    notes: signals.filter(({ kind }) => kind === "mutant_survived" || kind === "line_not_run")
      .map(({ path, line, detail }) => `${path}:${line} ${detail}`),
  };
}

function stryker(): object {
  const flags = ["--testRunner", "vitest", "--reporters", "json"];
  const ranges = changedRanges().join();
  const began = clock();
  run("node_modules/.bin/stryker", "run", ...flags, "--mutate", ranges);
  const time = since(began);
  const files: Record<string, { source: string; mutants: StrykerMutant[] }> =
    JSON.parse(readFileSync(join(cwd, "reports/mutation/mutation.json"), "utf8")).files;
  rmSync(join(cwd, "reports"), { recursive: true });
  const survivors = Object.entries(files).flatMap(([path, { source, mutants }]) =>
    mutants.filter(({ status }) => status === "Survived" || status === "NoCoverage")
      .map(({ status, replacement, location: { start, end } }) => {
        const last = end.line === start.line ? end.column - 1 : undefined;
        const was = source.split("\n")[start.line - 1]!.slice(start.column - 1, last);
        return `${path}:${start.line} ${status}: ${was} => ${replacement}`;
      })
  );
  return {
    time,
    mutants: Object.values(files).flatMap(({ mutants }) => mutants).length,
    survivors,
  };
}

for (const commit of commits) {
  layOut(commit);
  console.log(JSON.stringify({ commit, ours: await ours(), stryker: stryker() }, null, 1));
}
