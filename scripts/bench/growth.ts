// Whether the time of signals, diffs and quotes, and what a review keeps, follow the change's size.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withScratch } from "../../lib/platform/scratch.ts";
import { diffHolds, locate } from "../../lib/overseer/observers/quotes.ts";
import { Workspace } from "../../lib/overseer/git/workspace.ts";
import type { Figure } from "./figure.ts";
import { SCRAPS, seeded, someScraps } from "./hostile.ts";
import { race, ratio, repository } from "./repository.ts";

/** Linear growth is 10, and quadratic growth is 100. */
const LIMIT = 20;
const RANDOM_TEXTS = 8;
/** Many groups, and openings with no end, by the kind of file. */
const HARD_TEXTS = [
  ["js", 'describe.skip("g N", () => { it("t", () => {}); });\n'],
  ["js", "test.each("],
  ["rs", 'r#"'],
  ["java", "@SuppressWarnings("],
] as const;

async function growth(name: string, work: (times: number) => unknown): Promise<Figure> {
  const [many, few] = await race([() => work(10), () => work(1)], () => {}, 3);
  return ratio(name, LIMIT, many!, few!);
}

/** The parser is not ours, and is bounded by its deadline, so only our own reading is timed. */
function signalGrowth(): Figure[] {
  const random = seeded(1);
  const texts = Object.keys(SCRAPS).flatMap((kind) =>
    Array.from({ length: RANDOM_TEXTS }, () => [kind, someScraps(kind, 4, random)] as const)
  );
  const script = fileURLToPath(new URL("hostile_times.ts", import.meta.url));
  const all = [...HARD_TEXTS, ...texts];
  const figures = all.flatMap(([kind, unit]) => {
    const args = ["run", "-A", "--no-check", script, kind, unit];
    const times = JSON.parse(execFileSync(Deno.execPath(), args, { encoding: "utf8" }));
    const name = `signals on 300 kB / 30 kB, worst: ${kind} ${JSON.stringify(unit.slice(0, 24))}`;
    return times ? [ratio(name, LIMIT, times[0], times[1])] : [];
  });
  return [figures.reduce((worst, each) => each.value > worst.value ? each : worst), {
    name: "hostile texts on which the parser gives up",
    value: all.length - figures.length,
    limit: 8,
    detail: `of ${all.length}`,
  }];
}

function numbered(count: number, text: string): [string, string][] {
  return Array.from({ length: count }, (_, n) => [`src/${n % 200}/f${n}.js`, `${text}${n}\n`]);
}

async function patchGrowth(parent: string): Promise<Figure> {
  const { write, workspace } = await repository(parent, "patch", [["a", ""]]);
  const trees = new Map<number, string>();
  for (const times of [0, 1, 10]) {
    write(numbered(300 * times, "diff --git a/a b/a\n@@ -1 +1 @@\n".repeat(20)));
    trees.set(times, await workspace.currentTree());
  }
  const diff = (times: number) => workspace.diff(trees.get(0)!, trees.get(times)!);
  return growth("the diff of 3,000 files / 300", diff);
}

/** A quote that nearly fits at every line, looked for in a file and in a diff. */
function quoteGrowth(parent: string): Promise<Figure> {
  const quote = `${"+a = a;\n".repeat(100)}b`;
  const texts = new Map([1, 10].map((times) => [times, "+a = a;\n".repeat(times * 50_000)]));
  for (const [times, text] of texts) writeFileSync(join(parent, `quoted${times}`), text);
  return growth("a false quote in 500,000 lines / 50,000", (times) => {
    locate(texts.get(times)!.split("\n"), quote, times * 25_000);
    return diffHolds(join(parent, `quoted${times}`), quote, (text) => text);
  });
}

/** The bytes under a folder. Hard links to one file count once. */
function bytesUnder(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => lstatSync(join(folder, name))).filter((info) => info.isFile());
  const sizes = new Map(files.map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** What is on disk after some reviews of one change to a repository of `files` files. */
async function kept(parent: string, files: number, added: string, reviews: number) {
  const name = `kept-${files}-${reviews}`;
  const { cwd, env, write } = await repository(parent, name, numbered(files, "let n = "));
  const home = join(parent, `${name}.home`);
  write([["added.txt", added]]);
  for (let review = 0; review < reviews; review++) {
    const workspace = await Workspace.open({ cwd, env, stateDir: join(home, `review${review}`) });
    await workspace.treeOf("HEAD");
    await workspace.currentTree();
    await workspace.shelve(home);
  }
  return bytesUnder(home);
}

function bytesRatio(name: string, many: number, few: number): Figure {
  return { name, value: many / few, limit: 1.2, detail: `${many} bytes against ${few}; flat is 1` };
}

/** Each input at ten times its usual size, against the usual size. */
export function measure(): Promise<Figure[]> {
  return withScratch("bench", async (parent) => {
    const large = randomBytes(15_000_000).toString("hex");
    return [
      ...signalGrowth(),
      await patchGrowth(parent),
      await quoteGrowth(parent),
      bytesRatio(
        "kept of one line in 20,000 files / in 2,000",
        await kept(parent, 20_000, "a line\n", 1),
        await kept(parent, 2000, "a line\n", 1),
      ),
      bytesRatio(
        "kept of 10 reviews beside an untracked 30 MB file / of 1",
        await kept(parent, 1, large, 10),
        await kept(parent, 1, large, 1),
      ),
    ];
  });
}
