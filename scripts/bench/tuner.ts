// Whether a replay, an audit, a large change and an undo cost time and memory in step with their size.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { main } from "../../lib/cli/main.ts";
import { newId } from "../../lib/base/ids.ts";
import { withScratch } from "../../lib/platform/scratch.ts";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 3;
const ASKED = ["工资多少", "包吃住吗", "还招人吗", "可以加微信吗", "没经验能做吗", "什么时候面试"];
const WARMER = "reason: bench\npatch: { persona: { tone: 热情 } }\n";

/** Runs a command on the embedded authority of `home`, and returns how long it took. */
async function run(home: string, line: string): Promise<number> {
  let output = "";
  const sink = new Writable({
    write(chunk, _encoding, done) {
      output = (output + chunk).slice(-2000);
      done();
    },
  });
  const started = performance.now();
  const code = await main([...line.split(" "), "--local"], {
    env: { HOME: home },
    cwd: home,
    self: [],
    stdin: Readable.from([]),
    stdout: sink,
    stderr: sink,
    trapSignals: () => new AbortController().signal,
  });
  if (code !== 0) throw new Error(`${line} exited with ${code}:\n${output}`);
  return performance.now() - started;
}

function numbered(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
}

async function timeReplay(home: string, count: number): Promise<number> {
  const questions = numbered(count, (at) => `${ASKED[at % ASKED.length]}，我排第${at}位`);
  writeFileSync(join(home, "questions.txt"), questions);
  writeFileSync(join(home, "change.yaml"), WARMER);
  await run(home, "cases import questions.txt");
  return await run(home, "replay change.yaml");
}

function timeAudit(home: string, count: number): Promise<number> {
  const turns = (at: number): string =>
    `c${at},候选人,${ASKED[at % ASKED.length]}\nc${at},招聘方,你是第${at}位，欢迎来店里看看\n` +
    `c${at},候选人,几点上班\nc${at},招聘方,班次我去问一下店长`;
  writeFileSync(join(home, "chats.csv"), `会话,发送方,消息\n${numbered(count, turns)}`);
  return run(home, "audit chats.csv");
}

function timeChange(home: string, count: number): Promise<number> {
  const phrases = numbered(count, (at) => `    - 第${at}种说法`);
  writeFileSync(join(home, "change.yaml"), `reason: bench\nadd:\n  tabooPhrases:\n${phrases}`);
  return run(home, "tune change.yaml --yes");
}

/** The peak memory, in MiB, of a process that undoes a write with `count` entries after it. */
async function weighUndo(home: string, count: number): Promise<number> {
  writeFileSync(join(home, "change.yaml"), WARMER);
  await run(home, "tune change.yaml --yes");
  const folder = join(home, ".countersign", "tuner", "history");
  const log = join(folder, readdirSync(folder)[0]!);
  const evaluation = JSON.parse(readFileSync(log, "utf8").split("\n", 1)[0]!);
  for (let written = 0; written < count; written += 1000) {
    appendFileSync(log, numbered(1000, () => JSON.stringify({ ...evaluation, id: newId() })));
  }
  const words = ["run", "-A", fileURLToPath(import.meta.url), home];
  return Number(execFileSync(Deno.execPath(), words, { encoding: "utf8" })) / 1024;
}

/** One measure at two sizes, each in a new home. */
interface Comparison {
  name: string;
  sizes: [few: number, many: number];
  limit: number;
  unit: string;
  take(home: string, size: number): Promise<number>;
}

async function compare({ name, sizes, limit, unit, take }: Comparison): Promise<Figure> {
  const few: number[] = [];
  const many: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    many.push(await withScratch("bench", (home) => take(home, sizes[1])));
    few.push(await withScratch("bench", (home) => take(home, sizes[0])));
  }
  const detail = `${median(many).toFixed(0)} ${unit} / ${median(few).toFixed(0)} ${unit}`;
  return { name, value: median(many) / median(few), limit, detail };
}

/** Each job at a large size, against the usual one. */
export async function measure(): Promise<Figure[]> {
  return [
    await compare({
      name: "replay 2,000 questions / 300, on a rehearsal; linear is 6.7",
      sizes: [300, 2000],
      limit: 8,
      unit: "ms",
      take: timeReplay,
    }),
    await compare({
      name: "audit an export of 2,000 conversations / 200, with no model; linear is 10",
      sizes: [200, 2000],
      limit: 12,
      unit: "ms",
      take: timeAudit,
    }),
    await compare({
      name: "tune a change of 2,000 phrases / 200; linear is 10",
      sizes: [200, 2000],
      limit: 15,
      unit: "ms",
      take: timeChange,
    }),
    await compare({
      name: "peak memory of tune --undo behind 100,000 entries / 10,000",
      sizes: [10_000, 100_000],
      limit: 1.5,
      unit: "MiB",
      take: weighUndo,
    }),
  ];
}

if (import.meta.main) {
  await run(Deno.args[0]!, "tune --undo --yes");
  // The peak that getrusage reports would be the parent's, which a child inherits.
  console.log(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
}
