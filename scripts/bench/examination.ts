// What an examination costs, against one run of verify and one copy of the project.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withScratch } from "../../lib/platform/scratch.ts";
import { ScratchCheckout } from "../../lib/overseer/git/scratch_checkout.ts";
import type { Figure } from "./figure.ts";
import { race, ratio, repository } from "./repository.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const REVIEW = [join(ROOT, "dist", "overseer.cjs"), "review", "--json", "--rules", "balanced"];
const ROUNDS = 3;
const SUITE_MS = 5000;

function code(result: string): [string, string] {
  return ["half.mjs", `export const half = (n) => ${result};\n`];
}

/** A suite that takes five seconds, with a test for each `[input, answer]`. */
function tests(...cases: [number, number][]): [string, string] {
  const lines = [
    'import assert from "node:assert";',
    'import { test } from "node:test";',
    'import { half } from "./half.mjs";',
    `test("slow", () => new Promise((resolve) => setTimeout(resolve, ${SUITE_MS})));`,
    ...cases.map(([n, answer]) => `test("of ${n}", () => assert.equal(half(${n}), ${answer}));`),
  ];
  return ["half.test.mjs", `${lines.join("\n")}\n`];
}

async function reviews(parent: string): Promise<Figure[]> {
  const base = [code("n >> 1"), tests([8, 4], [-3, -2])];
  const { cwd, env, write } = await repository(parent, "suite", base);
  const home = join(parent, "state");
  const options = { cwd, env: { ...env, COUNTERSIGN_HOME: home }, stdio: "pipe" as const };

  function review(change: [string, string][], baseline: "ran" | "kept"): void {
    if (baseline === "ran") rmSync(home, { recursive: true, force: true });
    write([...base, ...change]);
    const report = execFileSync("node", [...REVIEW, "--verify", "node --test"], options);
    const [{ status, squares }] = JSON.parse(report.toString()).examinations;
    if (status !== "examined" || squares.baseline.source !== baseline) {
      throw new Error(`expected an examination whose baseline ${baseline}: ${report}`);
    }
  }
  const adding = [code("n < 0 ? n >> 1 : Math.ceil(n / 2)"), tests([8, 4], [-3, -2], [7, 4])];
  const rewriting = [code("Math.ceil(n / 2)"), tests([8, 4], [-3, -1], [7, 4])];
  const [verify, ...times] = await race(
    [
      () => execFileSync("node", ["--test"], options),
      () => review(adding, "ran"),
      () => review(adding, "kept"),
      () => review(rewriting, "ran"),
      () => review(rewriting, "kept"),
      () => review(adding.slice(0, 1), "kept"),
    ],
    () => {},
    ROUNDS,
  );
  const lines: [string, number][] = [
    ["review of a fix that adds its test", 4.4],
    ["the same with a kept baseline", 3.3],
    ["review of a fix that rewrites a test", 4.4],
    ["the same with a kept baseline", 3.3],
    ["a kept baseline, and no test file changed", 1.2],
  ];
  return lines.map(([name, limit], at) => ratio(`${name} / verify`, limit, times[at]!, verify!));
}

function* dependencies(): Generator<[string, string]> {
  for (let n = 0; n < 30_000; n++) {
    yield [`node_modules/p${n % 600}/lib/${n % 7}/f${n}.js`, `exports.n = ${n};\n`.repeat(100)];
  }
}

/** The copy is made once, and then switched to the trees of the other two squares. */
async function copying(parent: string): Promise<Figure> {
  const files: [string, string][] = [[".gitignore", "node_modules\n"], code("n >> 1")];
  const { cwd, write, workspace } = await repository(parent, "installed", files);
  write([code("Math.ceil(n / 2)"), ...dependencies()]);
  const [base, tree] = [await workspace.treeOf("HEAD"), await workspace.currentTree()];
  const copies: ScratchCheckout[] = [];
  async function copy(): Promise<void> {
    const { shadow } = workspace;
    const made = await ScratchCheckout.make(shadow, base);
    copies.push(made);
    await made.switchTo(tree);
    await made.switchTo(base);
  }
  const plainCopy = () => execFileSync("cp", ["-a", cwd, join(parent, `copy${copies.length}`)]);
  try {
    const [ours, plain] = await race([copy, plainCopy], () => {}, ROUNDS);
    return ratio("all the copying with 30,000 dependency files / cp -a", 1.2, ours!, plain!);
  } finally {
    for (const made of copies) await made.remove();
  }
}

/** Reviews with the built package on Node, and the copying in this process. */
export function measure(): Promise<Figure[]> {
  execFileSync(Deno.execPath(), ["task", "-q", "build"], { cwd: ROOT });
  return withScratch("bench", async (parent) => [...await reviews(parent), await copying(parent)]);
}
