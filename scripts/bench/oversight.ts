// What oversight costs a real Pi Worker, and how it grows. The model is scripted.
import { fileURLToPath } from "node:url";
import { RECORD_LIMIT } from "../../lib/overseer/observers/prompt.ts";
import { type Figure, median } from "./figure.ts";

interface Run {
  workMs: number;
  peakKib: number;
  ordinaryBytes: number[];
  terminalBytes: number[];
}

const ROUNDS = 3;

async function run(task: object): Promise<Run> {
  const script = fileURLToPath(
    new URL("../../tests/support/measure_oversight.ts", import.meta.url),
  );
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", script, JSON.stringify(task)],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error("the measured task failed");
  return JSON.parse(new TextDecoder().decode(stdout));
}

async function slowdown(): Promise<Figure> {
  const task = { turns: 50, latencyMs: 200, diffLines: 100 };
  const scheduling = { random_seed: 1, wake_on_signals: true };
  const profile = { roles: ["a", "b", "c", "d"], scheduling };
  const [alone, overseen]: [Run[], Run[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    alone.push(await run(task));
    overseen.push(await run({ ...task, profile }));
  }
  const time = (runs: Run[]): number => Math.round(median(runs.map(({ workMs }) => workMs)));
  return {
    name: "a 50-turn Worker's time, with silent oversight over without",
    value: time(overseen) / time(alone),
    limit: 1.05,
    detail: `${time(overseen)} ms with ${overseen[0]!.ordinaryBytes.length} Observers, ` +
      `${time(alone)} ms alone`,
  };
}

async function growth(): Promise<Figure[]> {
  const profile = {
    roles: ["a"],
    scheduling: { random_seed: 1, wake_on_signals: true, checkpoint_probability: 0.05 },
    terminal_review: { enabled: true, roles: ["judge"] },
  };
  const task = { turns: 50, latencyMs: 0, diffLines: 20_000, profile };
  const small = await run(task);
  const larger = {
    turns: await run({ ...task, turns: 500 }),
    diff: await run({ ...task, diffLines: 200_000 }),
  };
  const mib = ({ peakKib }: Run): string => `${Math.round(peakKib / 1024)} MiB`;
  return Object.entries(larger).flatMap(([what, large]) => {
    const ordinary = Math.max(0, ...large.ordinaryBytes);
    const terminal = Math.max(...large.terminalBytes);
    const prompt = {
      name: `an Observer's prompt over its limit, at ten times the ${what}`,
      value: Math.max(ordinary / RECORD_LIMIT.ordinary, terminal / RECORD_LIMIT.terminal),
      limit: 1,
      detail: `terminal ${terminal} bytes${ordinary ? `, ordinary ${ordinary} bytes` : ""}`,
    };
    const memory = {
      name: `delegate's peak memory at ten times the ${what}`,
      value: large.peakKib / small.peakKib,
      // The parser's memory follows the changed source. In step would be 10.
      limit: what === "diff" ? 6 : 1.5,
      detail: `${mib(large)}, against ${mib(small)} for 50 turns and 20,000 lines`,
    };
    // Peak memory is read from /proc.
    return small.peakKib > 0 ? [prompt, memory] : [prompt];
  });
}

/** The Worker's slowdown, then prompt size and memory at ten times the load. */
export async function measure(): Promise<Figure[]> {
  return [await slowdown(), ...await growth()];
}
