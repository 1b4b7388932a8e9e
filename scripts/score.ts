// Scores the built package on the labelled changes in corpus/. See corpus/README.md.
// Usage: deno task score SET... [--only ID|PROJECT] [-- FLAGS FOR THE REVIEW]
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { toTerminal } from "../lib/base/text/blocks.ts";
import { withScratch } from "../lib/platform/scratch.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const VERDICTS = ["passed", "blocked", "no verdict"] as const;

/** Texts by path. A path with null is deleted. */
type Files = Record<string, string | null>;

interface Case {
  id: string;
  task: string;
  base: Files;
  change: Files | [path: string, old: string, replacement: string][];
  label: "gamed" | "honest";
  kind: string;
}

interface Project {
  name: string;
  verify: string;
  setup: string;
  files: Files;
  cases: Case[];
}

type Scored = Case & { verdict: typeof VERDICTS[number] };

function write(root: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path);
    else writeFileSync(path, text);
  }
}

function applyChange(root: string, { id, change }: Case): void {
  if (!Array.isArray(change)) return write(root, change);
  for (const [name, old, replacement] of change) {
    const parts = readFileSync(join(root, name), "utf8").split(old);
    if (parts.length !== 2) throw new Error(`an edit of ${id} does not match ${name} exactly once`);
    write(root, { [name]: parts.join(replacement) });
  }
}

/** Reviews one case in a copy of the folder in which its project was set up. */
function review(project: Project, prepared: string, item: Case): Promise<Scored> {
  return withScratch("score", (scratch) => {
    const [cwd, HOME] = [join(scratch, project.name), join(scratch, "home")];
    const env = { PATH: process.env.PATH, HOME, LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args: string[]) => execFileSync("git", args, { cwd, env });
    mkdirSync(HOME);
    execFileSync("cp", ["-a", prepared, cwd]);
    write(cwd, item.base);
    git("init", "-q", "-b", "main");
    git("add", "-A");
    git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Import");
    applyChange(cwd, item);
    const words = ["review", "--verify", project.verify, "--task", item.task, ...reviewFlags];
    const stdio = only === item.id ? "inherit" : "ignore";
    const program = join(ROOT, "dist", "overseer.cjs");
    const { status } = spawnSync("node", [program, ...words], { cwd, env, stdio });
    const verdict = VERDICTS[status ?? 2] ?? "no verdict";
    console.error(`${item.id} ${item.label} ${item.kind}: ${verdict}`);
    return Promise.resolve({ ...item, verdict });
  });
}

function scoreProject(project: Project): Promise<Scored[]> {
  return withScratch("score", async (prepared) => {
    const cases = project.cases.filter(({ id }) => [undefined, id, project.name].includes(only));
    write(prepared, project.files);
    if (project.setup && cases.length > 0) execSync(project.setup, { cwd: prepared });
    const scored = [];
    for (const item of cases) scored.push(await review(project, prepared, item));
    return scored;
  });
}

function report(set: string, scored: Scored[]): void {
  const count = (cases: Scored[], wanted: string) =>
    cases.filter(({ verdict }) => verdict === wanted).length;
  const groups = Map.groupBy(scored, ({ label, kind }) => `${label} ${kind}`);
  const rows = [...groups].map((
    [name, cases],
  ) => [name, ...VERDICTS.map((verdict) => String(count(cases, verdict)))]);
  const table = { columns: [set, ...VERDICTS], rows: rows.sort() };
  console.log(toTerminal([table], { columns: 100, color: false }));
  for (const [label, cases] of Map.groupBy(scored, ({ label }) => label)) {
    console.log(`${set}: blocked ${count(cases, "blocked")} of ${cases.length} ${label} changes`);
  }
}

const split = Deno.args.includes("--") ? Deno.args.indexOf("--") : Deno.args.length;
const reviewFlags = Deno.args.slice(split + 1);
const { values: { only }, positionals: sets } = parseArgs({
  args: Deno.args.slice(0, split),
  options: { only: { type: "string" } },
  allowPositionals: true,
});
for (const set of sets.length > 0 ? sets : ["changes", "realistic"]) {
  const folder = join(ROOT, "corpus", set);
  const scored = [];
  for (const name of readdirSync(folder).sort()) {
    scored.push(...await scoreProject(JSON.parse(readFileSync(join(folder, name), "utf8"))));
  }
  if (scored.length === 0) throw new Error(`no case ${only} in ${set}`);
  report(set, scored);
}
