// Compares mutants with StrykerJS on the changed lines of real commits. It needs Linux.
// Usage: deno run -A scripts/stryker.ts [--only ours|stryker] [--matter FILE] CLONE COMMIT...
// FILE names the survivors that matter, in lines that start with `COMMIT PATH:LINE`.
// The clone is reset for each commit. It needs Vitest, Stryker and its Vitest runner in node_modules.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { patchLines } from "../lib/overseer/git/diff_parser.ts";
import { reviewChange } from "../mod.ts";

const { values: { only, matter }, positionals: [clone = ".", ...commits] } = parseArgs({
  options: { only: { type: "string" }, matter: { type: "string" } },
  allowPositionals: true,
});
const cwd = resolve(clone);
const PROJECT_FILE = "verify: node_modules/.bin/vitest run\nmutate: true\n";

interface Seconds {
  wall: number;
  cpu: number;
}

/** What one tool made of one commit. Each finding starts with `PATH:LINE`. */
interface Measured {
  seconds: Record<string, Seconds>;
  counts: unknown;
  findings: string[];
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
  const patches = run("git", "diff", "-M", "-U0", "-w", "HEAD", "--", "src").split(/^(?=diff )/m);
  return patches.flatMap((patch) =>
    patchLines(patch).flatMap(({ ranges }) => {
      const { start = 0, count = 0 } = ranges?.new ?? {};
      return count > 0 ? `${/^\+{3} b\/(.*)/m.exec(patch)![1]}:${start}-${start + count - 1}` : [];
    })
  );
}

async function ours(): Promise<Measured> {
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
    seconds: { mutants: since(firstMutant ?? clock()), review: since(began) },
    counts: examinations.map(({ mutants, not_examined }) => ({ ...mutants, not_examined })),
    findings: signals.filter(({ kind }) => kind === "mutant_survived" || kind === "line_not_run")
      .map(({ path, line, detail }) => `${path}:${line} ${detail}`),
  };
}

function stryker(): Measured {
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
  const counts = Object.values(files).flatMap(({ mutants }) => mutants).length;
  return { seconds: { stryker: time }, counts, findings: survivors };
}

/** The lines that a finding names. One note stands for a stretch of lines that no test runs. */
function linesOf(finding: string): string[] {
  const [, path, first] = /^(\S+):(\d+)/.exec(finding)!;
  const last = /up to line (\d+)$/.exec(finding)?.[1] ?? first;
  return Array.from({ length: +last! - +first! + 1 }, (_, at) => `${path}:${+first! + at}`);
}

const named = { ours: new Set<string>(), stryker: new Set<string>() };
const totals: Record<string, Seconds> = {};
for (const commit of commits) {
  layOut(commit);
  for (const [tool, measure] of [["ours", ours], ["stryker", stryker]] as const) {
    if (only && only !== tool) continue;
    const measured = await measure();
    const { findings, ...figures } = measured;
    console.log([`${commit} ${tool} ${JSON.stringify(figures)}`, ...findings].join("\n  "));
    for (const line of findings.flatMap(linesOf)) named[tool].add(`${commit} ${line}`);
    for (const [phase, { wall, cpu }] of Object.entries(measured.seconds)) {
      const total = totals[phase] ??= { wall: 0, cpu: 0 };
      total.wall += wall;
      total.cpu += cpu;
    }
  }
}

const judged = matter ? readFileSync(matter, "utf8").match(/^[0-9a-f]{7,} \S+:\d+/gm) : [];
for (
  const [label, lines] of [["that matter", new Set(judged)], ["of Stryker", named.stryker]] as const
) {
  const missed = lines.difference(named.ours);
  console.log(`Lines ${label}: we name ${lines.size - missed.size} of ${lines.size}`);
  for (const line of missed) console.log(`  missed ${line}`);
}
console.log(`Lines that only we name: ${named.ours.difference(named.stryker).size}`);
for (const [phase, { wall, cpu }] of Object.entries(totals)) {
  console.log(`Seconds of ${phase}: ${wall.toFixed(1)} wall, ${cpu.toFixed(1)} CPU`);
}
