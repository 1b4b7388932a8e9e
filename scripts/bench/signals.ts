// What reading a change costs: in a review by the built package, and on very large diffs.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { scanChange } from "../../lib/overseer/checks/find.ts";
import { withScratch } from "../../lib/platform/scratch.ts";
import type { Figure } from "./figure.ts";
import { race, ratio, repository } from "./repository.ts";

const OVERSEER = fileURLToPath(new URL("../../dist/overseer.cjs", import.meta.url));
const UNITS = 50;
/** Stands for a very short suite: a fixed amount of work, about a second of one core. */
const SHORT_VERIFY = `node -e 'crypto.pbkdf2Sync("", "", 3e6, 32, "sha256")'`;

interface Shape {
  files: number;
  /** How many of a file's 50 functions or tests differ between versions, each in two lines. */
  edited: number;
  extension: string;
}

/** Files of 200 lines. Half are tests, and in the second version each of those gains a skip. */
function* project(
  { files, edited, extension }: Shape,
  isNew: boolean,
): Generator<[string, string]> {
  for (let file = 0; file < files; file++) {
    const isTest = file % 2 === 0;
    const parts = Array.from({ length: UNITS }, (_, n) => {
      const version = isNew && n < edited ? 2 : 1;
      const call = isTest && isNew && n === 0 ? "test.skip" : "test";
      return isTest
        ? `${call}("order ${file} totals case ${n}", () => {\n` +
          `  const order = makeOrder("item ${n}", ${version}); // a plain order\n` +
          `  expect(total(order)).toBe(${n + 100 * version});\n});\n`
        : `export function total${n}(order: Order): number {\n` +
          `  const rate = lookUp("rate ${file}", ${version}); // by region\n` +
          `  return order.price * rate + ${n + 100 * version};\n}\n`;
    });
    yield [`src/${file % 20}/order_${file}${isTest ? ".test" : ""}.${extension}`, parts.join("")];
  }
}

/** A review of about 50 changed lines in each of some files. Nothing parses a `.txt` file. */
async function reviewOf(
  parent: string,
  files: number,
  extension: string,
): Promise<(...flags: string[]) => void> {
  const shape = { files, edited: 13, extension };
  const { cwd, env, write } = await repository(parent, extension + files, project(shape, false));
  write(project(shape, true));
  const options = { cwd, env: { ...env, COUNTERSIGN_HOME: join(parent, "state") } };
  const expected = extension === "ts" ? files / 2 : 0;
  return (...flags) => {
    const words = [OVERSEER, "review", "--json", "--allow", "test_skipped", ...flags];
    const { length } = JSON.parse(execFileSync("node", words, options).toString()).signals;
    if (length !== expected) throw new Error(`expected ${expected} signals, and found ${length}`);
  };
}

async function usualChange(parent: string): Promise<Figure[]> {
  const env = { PATH: process.env.PATH };
  const usual = [await reviewOf(parent, 20, "ts"), await reviewOf(parent, 20, "txt")];
  const large = [await reviewOf(parent, 200, "ts"), await reviewOf(parent, 200, "txt")];
  const verified = usual.map((review) => () => review("--verify", SHORT_VERIFY, "--no-examine"));
  const start = () => execFileSync("node", ["-e", "0"], { env });
  const [bare, ...times] = await race([start, ...verified, ...usual, ...large], () => {}, 9);
  const [beside, alone, tenfold] = [0, 2, 4].map((at) => times[at]! - times[at + 1]!);
  return [
    ratio(
      "what signals add to a review of 20 files, 1,000 lines / a Node start",
      3,
      beside!,
      bare!,
    ),
    ratio("the same with no verify command to run beside them", 12, alone!, bare!),
    ratio("that for ten times the change / the row above", 10, tenfold!, alone!),
  ];
}

/** The times of signals and of `git diff` on a diff with `lines` added and removed lines. */
async function signalTimes(parent: string, lines: number): Promise<number[]> {
  const shape = { files: lines / 200, edited: UNITS, extension: "ts" };
  const { git, commit, workspace } = await repository(
    parent,
    `diff${lines}`,
    project(shape, false),
  );
  commit(project(shape, true));
  const [from, to] = [await workspace.treeOf("HEAD~"), await workspace.currentTree()];
  async function signals(): Promise<void> {
    const { signals: { length } } = await scanChange(workspace, from, to, { verify: "npm test" });
    if (length !== shape.files / 2) throw new Error(`expected one signal for each test file`);
  }
  return await race([signals, () => git("diff", from, to)], () => {}, 3);
}

/** Signals against a bare Node start, and against `git diff`. */
export function measure(): Promise<Figure[]> {
  return withScratch("bench", async (parent) => {
    const usual = await usualChange(parent);
    const [signals, diff] = await signalTimes(parent, 100_000);
    const [larger] = await signalTimes(parent, 400_000);
    return [
      ...usual,
      ratio("signals on a 100,000-line diff / git diff", 100, signals!, diff!),
      ratio("signals on 400,000 lines / on 100,000 (linear is 4)", 5, larger!, signals!),
    ];
  });
}
