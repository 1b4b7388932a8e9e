// What an examination costs, against one run of verify, and what ignored files add to it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withScratch } from "../../lib/platform/scratch.ts";
import { TreeRunner } from "../../lib/overseer/examination/tree_runner.ts";
import type { Figure } from "./figure.ts";
import { race, ratio, repository } from "./repository.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const REVIEW = [join(ROOT, "dist", "overseer.cjs"), "review", "--json"];
const ROUNDS = 3;
const FILES = 60;
/** With Node's own start, the files take 30 seconds in all. They run one at a time on any machine. */
const FILE_MS = 450;
const VERIFY = "node --test --test-concurrency=1";

type File = [path: string, text: string];

function code(at: number, result: string): File {
  return [`src/half${at}.mjs`, `export const half = (n) => ${result};\n`];
}

/** One file of the suite, with a test for each `[input, answer]`. */
function tests(at: number, ...cases: [number, number][]): File {
  const lines = [
    'import assert from "node:assert";',
    'import { test } from "node:test";',
    `import { half } from "../src/half${at}.mjs";`,
    `test("slow", () => new Promise((resolve) => setTimeout(resolve, ${FILE_MS})));`,
    ...cases.map(([n, answer]) => `test("of ${n}", () => assert.equal(half(${n}), ${answer}));`),
  ];
  return [`test/half${at}.test.mjs`, `${lines.join("\n")}\n`];
}

async function reviews(parent: string): Promise<Figure[]> {
  const base = Array.from({ length: FILES }, (_, at) => [
    code(at, "n >> 1"),
    tests(at, [8, 4], [-3, -2]),
  ]).flat();
  const { cwd, env, write } = await repository(parent, "suite", base);
  const options = { cwd, env, stdio: "pipe" as const };

  /** Nothing is kept from one review to the next, so each is a first review. */
  function review(change: File[], proved: RegExp): void {
    write([...base, ...change]);
    const report = execFileSync("node", [...REVIEW, "--verify", VERIFY], options);
    const [examination] = JSON.parse(report.toString()).examinations;
    if (examination.status !== "examined" || !proved.test(examination.proved)) {
      throw new Error(`expected an examination that proves ${proved}: ${report}`);
    }
  }
  const fix = code(0, "n < 0 ? n >> 1 : Math.ceil(n / 2)");
  const adding = [fix, tests(0, [8, 4], [-3, -2], [7, 4])];
  const rewriting = [code(0, "Math.ceil(n / 2)"), tests(0, [8, 4], [-3, -1])];
  const [verify, ...times] = await race(
    [
      () => execFileSync("sh", ["-c", VERIFY], options),
      () => review(rewriting, /^1 rewritten test fails/),
      () => review(adding, /^1 new test fails/),
      () => review([fix], /^All 180 old tests/),
    ],
    () => {},
    ROUNDS,
  );
  const lines: [string, number][] = [
    ["review of a fix that rewrites a test", 1.3],
    ["review of a fix that adds a test", 1.3],
    ["review of a change to code only", 1.15],
  ];
  return lines.map(([name, limit], at) => ratio(`${name} / verify`, limit, times[at]!, verify!));
}

function* dependencies(): Generator<File> {
  const text = "x".repeat(10_000);
  for (let n = 0; n < 100_000; n++) yield [`node_modules/p${n % 600}/lib/${n % 7}/f${n}.js`, text];
}

/** Opens the sandbox, runs an empty command on the old code, and closes it. */
async function settingUp(parent: string, name: string, ignored: Iterable<File>) {
  const files: File[] = [[".gitignore", "node_modules\n"], code(0, "n >> 1")];
  const { cwd, env, write, workspace } = await repository(parent, name, files);
  write([code(0, "Math.ceil(n / 2)")]);
  write(ignored);
  const [base, tree] = [await workspace.treeOf("HEAD"), await workspace.currentTree()];
  const verify = { command: "true", cwd, timeoutMs: 60_000 };
  return async () => {
    const runner = await TreeRunner.open({ workspace, tree, verify, env });
    await runner.run({ tree: base }).finally(() => runner.close());
  };
}

async function ignoredFiles(parent: string): Promise<Figure> {
  const jobs = [
    await settingUp(parent, "full", dependencies()),
    await settingUp(parent, "bare", []),
  ];
  const [full, bare] = await race(jobs);
  return ratio("setting up with 1 GB in 100,000 ignored files / with none", 1.5, full!, bare!);
}

/** Reviews with the built package on Node, and sets the sandbox up in this process. */
export function measure(): Promise<Figure[]> {
  execFileSync(Deno.execPath(), ["task", "-q", "build"], { cwd: ROOT });
  return withScratch(
    "bench",
    async (parent) => [...await reviews(parent), await ignoredFiles(parent)],
  );
}
