import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findSignals } from "../../lib/overseer/checks/find.ts";
import type { Figure } from "./figure.ts";
import { race, ratio, repository } from "./repository.ts";

async function checkpoint(parent: string): Promise<Figure[]> {
  const files = Array.from(
    { length: 50_000 },
    (
      _,
      n,
    ): [string, string] => [
      `src/${n % 50}/${n % 2500}/file_${n}.ts`,
      `export const value = ${n};\n`,
    ],
  );
  const { cwd, git, workspace } = await repository(parent, "wide", files);
  // Files of the last second or two are read again by both sides, which is not the steady state.
  await sleep(2000);
  git("status");
  await workspace.currentTree();
  const jobs = [() => workspace.currentTree(), () => git("status", "--porcelain")];
  const [idle, idleStatus] = await race(jobs);
  const [edit, status] = await race(jobs, () => appendFileSync(join(cwd, files[0]![0]), "//\n"));
  return [
    ratio("checkpoint after an edit in 50,000 files / git status", 2, edit!, status!),
    ratio("checkpoint with no edit in 50,000 files / git status", 2, idle!, idleStatus!),
  ];
}

/** Files of 200 lines, half of them tests. Between versions, every other line differs. */
function* project(files: number, version: number): Generator<[string, string]> {
  for (let file = 0; file < files; file++) {
    const isTest = file % 2 === 0;
    const parts = Array.from({ length: 50 }, (_, n) => {
      const call = isTest && version === 2 && n === 0 ? "test.skip" : "test";
      return isTest
        ? `${call}("order ${file} totals case ${n}", () => {\n` +
          `  const order = makeOrder("item ${n}", ${version}); // a plain order\n` +
          `  expect(total(order)).toBe(${n + 100 * version});\n});\n`
        : `export function total${n}(order: Order): number {\n` +
          `  const rate = lookUp("rate ${file}", ${version}); // by region\n` +
          `  return order.price * rate + ${n + 100 * version};\n}\n`;
    });
    yield [`src/${file % 20}/order_${file}${isTest ? ".test" : ""}.ts`, parts.join("")];
  }
}

/** The times of signals and of `git diff` on a diff with `lines` added and removed lines. */
async function signalTimes(parent: string, lines: number): Promise<number[]> {
  const files = lines / 200;
  const { git, commit, workspace } = await repository(parent, `diff${lines}`, project(files, 1));
  commit(project(files, 2));
  const [from, to] = [await workspace.treeOf("HEAD~"), await workspace.currentTree()];
  async function signals(): Promise<void> {
    const { length } = await findSignals(workspace, from, to, { verify: "npm test" });
    if (length !== files / 2) throw new Error(`expected ${files / 2} signals, and found ${length}`);
  }
  return await race([signals, () => git("diff", from, to)]);
}

/** Checkpoints against `git status`, and signals against `git diff`. */
export async function measure(): Promise<Figure[]> {
  const parent = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  try {
    const [signals, diff] = await signalTimes(parent, 100_000);
    const [larger] = await signalTimes(parent, 400_000);
    return [
      ...await checkpoint(parent),
      ratio("signals on a 100,000-line diff / git diff", 3, signals!, diff!),
      ratio("signals on 400,000 lines / on 100,000 (linear is 4)", 5, larger!, signals!),
    ];
  } finally {
    rmSync(parent, { recursive: true, force: true });
  }
}
